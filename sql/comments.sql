-- Every object of the extension has a comment.
CREATE TEMP VIEW member AS
SELECT pg_describe_object(classid, objid, 0) AS object,
       obj_description(objid, classid::regclass::name) AS comment
FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'hfile_export')
  -- Newer servers also list the array type and the relation that come with a composite type.
  AND NOT EXISTS (SELECT FROM pg_depend part
                  WHERE (part.classid, part.objid, part.deptype) = (pg_depend.classid, pg_depend.objid, 'i'));

SELECT object FROM member WHERE comment IS NULL ORDER BY 1;
SELECT comment IS NOT NULL AS commented FROM member WHERE object = 'type hfile';
