<?xml version="1.0" encoding="UTF-8"?>
<!-- Written by hand, since what `build_solr_schema` writes does not load on Solr 9. -->
<schema name="baseline" version="1.6">
  <fieldType name="string" class="solr.StrField"/>
  <fieldType name="facet" class="solr.StrField" docValues="true" stored="false" multiValued="true"/>
  <fieldType name="long" class="solr.LongPointField" docValues="true"/>
  <fieldType name="english" class="solr.TextField">
    <analyzer>
      <tokenizer name="standard"/>
      <filter name="englishPossessive"/>
      <filter name="lowercase"/>
      <filter name="snowballPorter" language="English"/>
    </analyzer>
  </fieldType>

  <uniqueKey>id</uniqueKey>
  <field name="id" type="string" required="true"/>
  <field name="_version_" type="long" indexed="false" stored="false"/>
  <field name="django_ct" type="string"/>
  <field name="django_id" type="string" indexed="false"/>
  <!-- With offsets in the index, the highlighter need not analyse the text again. -->
  <field name="text" type="english" storeOffsetsWithPositions="true"/>
  <field name="title" type="english"/>
  <field name="url" type="string" indexed="false"/>
  <field name="number" type="string" indexed="false"/>
  <field name="place" type="string" indexed="false"/>
  <field name="manual" type="string" docValues="true"/>
  <field name="concepts" type="facet" docValues="false"/>
  <field name="discipline" type="facet"/>
  <field name="element" type="facet"/>
  <field name="material" type="facet"/>
  <field name="phase" type="facet"/>
</schema>
