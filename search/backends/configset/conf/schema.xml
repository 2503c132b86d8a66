<?xml version="1.0" encoding="UTF-8"?>
<!-- Text arrives as stems and concepts as ids, so neither a new facet nor a new synonym changes this file. -->
<schema name="milepost" version="1.6">
  <fieldType name="id" class="solr.StrField" docValues="true"/>
  <fieldType name="long" class="solr.LongPointField" docValues="true"/>
  <fieldType name="stems" class="solr.TextField" autoGeneratePhraseQueries="true">
    <analyzer><tokenizer name="whitespace"/></analyzer>
  </fieldType>
  <fieldType name="vector" class="solr.DenseVectorField" vectorDimension="384" similarityFunction="cosine"/>

  <uniqueKey>id</uniqueKey>
  <field name="id" type="id" indexed="true" stored="true" required="true"/>
  <field name="_version_" type="long" indexed="false" stored="false"/>
  <field name="item" type="id" indexed="true" stored="false"/>
  <field name="collection" type="id" indexed="true" stored="false"/>
  <field name="concepts" type="id" indexed="true" stored="false" multiValued="true"/>
  <field name="tops" type="id" indexed="true" stored="false" multiValued="true"/>
  <field name="about" type="id" indexed="true" stored="false" docValues="false" multiValued="true"/>
  <field name="uncertain" type="id" indexed="true" stored="false" multiValued="true"/>
  <field name="values" type="id" indexed="true" stored="false" multiValued="true"/>
  <field name="contains" type="id" indexed="true" stored="false" multiValued="true"/>
  <field name="chapter" type="id" indexed="true" stored="false"/>
  <field name="within" type="id" indexed="true" stored="false" docValues="false" multiValued="true"/>
  <field name="later" type="id" indexed="true" stored="false" docValues="false" multiValued="true"/>
  <field name="stamp" type="id" indexed="true" stored="false" docValues="false"/>
  <field name="order" type="long" indexed="false" stored="false"/>
  <field name="heading" type="stems" indexed="true" stored="false"/>
  <field name="text" type="stems" indexed="true" stored="false"/>
  <field name="captions" type="stems" indexed="true" stored="false"/>
  <field name="keywords" type="stems" indexed="true" stored="false" omitNorms="true" omitTermFreqAndPositions="true"/>
  <field name="vector" type="vector" indexed="true" stored="false"/>
</schema>
