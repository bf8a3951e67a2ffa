-- The table that is re-keyed, with keys that count up from A000000001.  The psql variable "rows" sets its size.
CREATE UNLOGGED TABLE accounts AS
SELECT 'A' || lpad(g::text, 9, '0') AS k, 'v' || abs(hashint4(g) % 10000000) AS v FROM generate_series(1, :rows) g;

VACUUM (FREEZE, ANALYZE) accounts;
