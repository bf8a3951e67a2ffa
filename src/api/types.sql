\echo Use "CREATE EXTENSION hfile_export" to load this file. \quit

CREATE TYPE hfile AS (
    path text,
    family text,
    region integer,
    first_key bytea,
    last_key bytea,
    rows bigint,
    cells bigint,
    deletes bigint,
    min_ts bigint,
    max_ts bigint,
    bytes bigint,
    raw_bytes bigint,
    closed_by text
);
COMMENT ON TYPE hfile IS 'one HFile of an export';

