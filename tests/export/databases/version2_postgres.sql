-- What commit 77f7a2f wrote for the samples identified("a") and identified("b"), from pg_dump. Never regenerate it.
CREATE TABLE documents (
    id text NOT NULL,
    text text,
    meta text,
    extra text
);
CREATE TABLE entities (
    id text NOT NULL,
    type text,
    label text,
    documents bigint,
    objects bigint
);
CREATE TABLE links (
    id text NOT NULL,
    document_id text,
    type text,
    source_id text,
    target_id text,
    since bigint,
    until bigint,
    score double precision
);
CREATE TABLE objects (
    id text NOT NULL,
    document_id text,
    local_id text,
    type text,
    label text,
    event bigint,
    score double precision,
    kb_id text,
    kb_score double precision
);
CREATE VIEW event AS
 SELECT o.id,
    o.document_id,
    o.label,
    o.score,
    o.kb_id,
    ( SELECT string_agg(fillers.label, '; '::text) AS string_agg
           FROM ( SELECT f.label
                   FROM (links l
                     JOIN objects f ON ((f.id =
                        CASE
                            WHEN (l.source_id = o.id) THEN l.target_id
                            ELSE l.source_id
                        END)))
                  WHERE (((l.source_id = o.id) OR (l.target_id = o.id)) AND ((l.source_id = o.id) OR (f.event IS NULL)) AND (l.until IS NULL) AND (l.type = 'suspect'::text))
                  ORDER BY f.label) fillers) AS suspect
   FROM objects o
  WHERE (o.type = 'Event'::text);
CREATE VIEW event_roles AS
 SELECT o.id AS event_id,
    o.document_id,
    l.type AS role,
    f.id AS object_id,
    f.type,
    f.label,
    f.kb_id,
    l.score
   FROM ((objects o
     JOIN links l ON ((l.source_id = o.id)))
     JOIN objects f ON ((f.id = l.target_id)))
  WHERE ((o.type = 'Event'::text) AND (l.until IS NULL))
UNION ALL
 SELECT o.id AS event_id,
    o.document_id,
    l.type AS role,
    f.id AS object_id,
    f.type,
    f.label,
    f.kb_id,
    l.score
   FROM ((objects o
     JOIN links l ON ((l.target_id = o.id)))
     JOIN objects f ON ((f.id = l.source_id)))
  WHERE ((o.type = 'Event'::text) AND (l.until IS NULL) AND (f.event IS NULL));
CREATE TABLE evidence (
    document_id text,
    link_id text,
    mention_id text
);
CREATE TABLE properties (
    id text NOT NULL,
    document_id text,
    object_id text,
    name text,
    value text,
    mention_id text,
    score double precision,
    number double precision,
    unit text,
    date text
);
CREATE VIEW item AS
 SELECT o.id,
    o.document_id,
    o.label,
    o.score,
    o.kb_id,
    ( SELECT p.number
           FROM properties p
          WHERE ((p.object_id = o.id) AND (p.name = 'value'::text))) AS value,
    ( SELECT p.value
           FROM properties p
          WHERE ((p.object_id = o.id) AND (p.name = 'value'::text))) AS value_text,
    ( SELECT p.unit
           FROM properties p
          WHERE ((p.object_id = o.id) AND (p.name = 'value'::text))) AS value_unit,
    ( SELECT p.value
           FROM properties p
          WHERE ((p.object_id = o.id) AND (p.name = 'type'::text))) AS type
   FROM objects o
  WHERE (o.type = 'Item'::text);
CREATE TABLE mentions (
    id text NOT NULL,
    document_id text,
    object_id text,
    kind text,
    label text,
    text text,
    start_char bigint,
    end_char bigint,
    fragments text,
    kb_id text
);
CREATE TABLE oonp_export (
    version integer NOT NULL
);
CREATE TABLE oonp_views (
    class text NOT NULL,
    layout text NOT NULL
);
CREATE VIEW person AS
 SELECT o.id,
    o.document_id,
    o.label,
    o.score,
    o.kb_id,
    ( SELECT p.value
           FROM properties p
          WHERE ((p.object_id = o.id) AND (p.name = 'name'::text))) AS name
   FROM objects o
  WHERE (o.type = 'Person'::text);
INSERT INTO documents VALUES ('a', 'Ann took a bike worth $90. She left it.', '{"court": "北区"}', '{"url": "file-7"}');
INSERT INTO documents VALUES ('b', 'Ann took a bike worth $90. She left it.', '{"court": "北区"}', '{"url": "file-7"}');
INSERT INTO entities VALUES ('Q1', 'Person', 'Ann', 2, 2);
INSERT INTO evidence VALUES ('a', 'a#link/0', 'a#mention/0');
INSERT INTO evidence VALUES ('a', 'a#link/0', 'a#mention/1');
INSERT INTO evidence VALUES ('b', 'b#link/0', 'b#mention/0');
INSERT INTO evidence VALUES ('b', 'b#link/0', 'b#mention/1');
INSERT INTO links VALUES ('a#link/0', 'a', 'suspect', 'a#p1', 'a#e1', NULL, NULL, 0.75);
INSERT INTO links VALUES ('a#link/1', 'a', 'held_by', 'a#i1', 'a#p1', 15, 38, NULL);
INSERT INTO links VALUES ('b#link/0', 'b', 'suspect', 'b#p1', 'b#e1', NULL, NULL, 0.75);
INSERT INTO links VALUES ('b#link/1', 'b', 'held_by', 'b#i1', 'b#p1', 15, 38, NULL);
INSERT INTO mentions VALUES ('a#mention/0', 'a', 'a#p1', 'mention', 'PERSON', 'Ann', 0, 3, NULL, 'Q1');
INSERT INTO mentions VALUES ('a#mention/1', 'a', 'a#i1', 'mention', 'ITEM', 'bike', 11, 15, NULL, NULL);
INSERT INTO mentions VALUES ('a#mention/2', 'a', NULL, 'mention', 'MONEY', '$90', 22, 25, '[[22, 23], [23, 25]]', NULL);
INSERT INTO mentions VALUES ('a#event_span/0', 'a', 'a#e1', 'event_span', NULL, 'Ann took a bike worth $90.', 0, 26, NULL, NULL);
INSERT INTO mentions VALUES ('b#mention/0', 'b', 'b#p1', 'mention', 'PERSON', 'Ann', 0, 3, NULL, 'Q1');
INSERT INTO mentions VALUES ('b#mention/1', 'b', 'b#i1', 'mention', 'ITEM', 'bike', 11, 15, NULL, NULL);
INSERT INTO mentions VALUES ('b#mention/2', 'b', NULL, 'mention', 'MONEY', '$90', 22, 25, '[[22, 23], [23, 25]]', NULL);
INSERT INTO mentions VALUES ('b#event_span/0', 'b', 'b#e1', 'event_span', NULL, 'Ann took a bike worth $90.', 0, 26, NULL, NULL);
INSERT INTO objects VALUES ('a#e1', 'a', 'e1', 'Event', 'Event 1', 1, NULL, NULL, NULL);
INSERT INTO objects VALUES ('a#p1', 'a', 'p1', 'Person', 'Ann', NULL, 0.5, 'Q1', NULL);
INSERT INTO objects VALUES ('a#i1', 'a', 'i1', 'Item', 'bike', NULL, NULL, NULL, NULL);
INSERT INTO objects VALUES ('b#e1', 'b', 'e1', 'Event', 'Event 1', 1, NULL, NULL, NULL);
INSERT INTO objects VALUES ('b#p1', 'b', 'p1', 'Person', 'Ann', NULL, 0.5, 'Q1', NULL);
INSERT INTO objects VALUES ('b#i1', 'b', 'i1', 'Item', 'bike', NULL, NULL, NULL, NULL);
INSERT INTO oonp_export VALUES (2);
INSERT INTO oonp_views VALUES ('Event', '{"views": {"": "Event", "_roles": "Event_roles"}, "columns": [["suspect", "suspect", "role"]]}');
INSERT INTO oonp_views VALUES ('Person', '{"views": {"": "Person"}, "columns": [["name", "name", "value"]]}');
INSERT INTO oonp_views VALUES ('Item', '{"views": {"": "Item"}, "columns": [["value", "value", "number"], ["value_text", "value", "value"], ["value_unit", "value", "unit"], ["type", "type", "value"]]}');
INSERT INTO properties VALUES ('a#property/p1/name', 'a', 'a#p1', 'name', 'Ann', 'a#mention/0', NULL, NULL, NULL, NULL);
INSERT INTO properties VALUES ('a#property/i1/value', 'a', 'a#i1', 'value', '$90', 'a#mention/2', 0.123456789, 90, 'USD', NULL);
INSERT INTO properties VALUES ('a#property/i1/type', 'a', 'a#i1', 'type', 'vehicle', NULL, NULL, NULL, NULL, NULL);
INSERT INTO properties VALUES ('b#property/p1/name', 'b', 'b#p1', 'name', 'Ann', 'b#mention/0', NULL, NULL, NULL, NULL);
INSERT INTO properties VALUES ('b#property/i1/value', 'b', 'b#i1', 'value', '$90', 'b#mention/2', 0.123456789, 90, 'USD', NULL);
INSERT INTO properties VALUES ('b#property/i1/type', 'b', 'b#i1', 'type', 'vehicle', NULL, NULL, NULL, NULL, NULL);
ALTER TABLE ONLY documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (id);
ALTER TABLE ONLY entities
    ADD CONSTRAINT entities_pkey PRIMARY KEY (id);
ALTER TABLE ONLY links
    ADD CONSTRAINT links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY oonp_views
    ADD CONSTRAINT oonp_views_pkey PRIMARY KEY (class);
ALTER TABLE ONLY properties
    ADD CONSTRAINT properties_pkey PRIMARY KEY (id);
CREATE INDEX evidence_document_id ON evidence USING btree (document_id);
CREATE INDEX evidence_link_id ON evidence USING btree (link_id);
CREATE INDEX evidence_mention_id ON evidence USING btree (mention_id);
CREATE INDEX links_document_id ON links USING btree (document_id);
CREATE INDEX links_source_id ON links USING btree (source_id);
CREATE INDEX links_target_id ON links USING btree (target_id);
CREATE INDEX mentions_document_id ON mentions USING btree (document_id);
CREATE INDEX mentions_object_id ON mentions USING btree (object_id);
CREATE INDEX objects_document_id ON objects USING btree (document_id);
CREATE INDEX oonp_objects_kb_id ON objects USING btree (kb_id);
CREATE INDEX properties_document_id ON properties USING btree (document_id);
CREATE INDEX properties_mention_id ON properties USING btree (mention_id);
CREATE INDEX properties_object_id ON properties USING btree (object_id);
ALTER TABLE ONLY evidence
    ADD CONSTRAINT evidence_document_id_fkey FOREIGN KEY (document_id) REFERENCES documents(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY evidence
    ADD CONSTRAINT evidence_link_id_fkey FOREIGN KEY (link_id) REFERENCES links(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY evidence
    ADD CONSTRAINT evidence_mention_id_fkey FOREIGN KEY (mention_id) REFERENCES mentions(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY links
    ADD CONSTRAINT links_document_id_fkey FOREIGN KEY (document_id) REFERENCES documents(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY links
    ADD CONSTRAINT links_source_id_fkey FOREIGN KEY (source_id) REFERENCES objects(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY links
    ADD CONSTRAINT links_target_id_fkey FOREIGN KEY (target_id) REFERENCES objects(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY mentions
    ADD CONSTRAINT mentions_document_id_fkey FOREIGN KEY (document_id) REFERENCES documents(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY mentions
    ADD CONSTRAINT mentions_object_id_fkey FOREIGN KEY (object_id) REFERENCES objects(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY objects
    ADD CONSTRAINT objects_document_id_fkey FOREIGN KEY (document_id) REFERENCES documents(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY properties
    ADD CONSTRAINT properties_document_id_fkey FOREIGN KEY (document_id) REFERENCES documents(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY properties
    ADD CONSTRAINT properties_mention_id_fkey FOREIGN KEY (mention_id) REFERENCES mentions(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY properties
    ADD CONSTRAINT properties_object_id_fkey FOREIGN KEY (object_id) REFERENCES objects(id) DEFERRABLE INITIALLY DEFERRED;
