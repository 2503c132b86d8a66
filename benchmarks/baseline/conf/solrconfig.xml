<?xml version="1.0" encoding="UTF-8"?>
<config>
  <luceneMatchVersion>9.12</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>
  <updateHandler class="solr.DirectUpdateHandler2"><updateLog/></updateHandler>

  <query>
    <filterCache size="512"/>
    <queryResultCache size="512"/>
    <documentCache size="512"/>
  </query>

  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="defaults">
      <str name="echoParams">none</str>
      <str name="q.op">AND</str>
    </lst>
    <!-- Haystack asks for every stored field, which would send and parse each hit's whole text. -->
    <lst name="invariants">
      <str name="fl">id,django_ct,django_id,score,url,number,place,manual</str>
    </lst>
  </requestHandler>
</config>
