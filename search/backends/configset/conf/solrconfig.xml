<?xml version="1.0" encoding="UTF-8"?>
<config>
  <luceneMatchVersion>9.12</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>

  <updateHandler class="solr.DirectUpdateHandler2">
    <updateLog/>
    <!-- Milepost's soft commits make changes visible. This keeps the transaction log short. -->
    <autoCommit>
      <maxTime>15000</maxTime>
      <openSearcher>false</openSearcher>
    </autoCommit>
  </updateHandler>

  <!-- On SolrCloud, a word weighs the same in every shard. -->
  <statsCache class="org.apache.solr.search.stats.ExactStatsCache"/>
  <query>
    <filterCache size="512" autowarmCount="0"/>
  </query>

  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="defaults">
      <str name="echoParams">none</str>
      <str name="df">text</str>
    </lst>
  </requestHandler>
</config>
