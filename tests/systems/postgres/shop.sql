-- A database with much that pg_dump can write. Set :orders to its size.
CREATE SCHEMA "Old Shop";
CREATE TYPE status AS ENUM ('new', 'shipped');
CREATE DOMAIN email AS varchar(60) NOT NULL CHECK (VALUE ~ '@');
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $body$
BEGIN
    -- It's not a table: CREATE TABLE decoy (a int);
    RETURN NEW;
END $body$;

CREATE TABLE customers (
    id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    address email UNIQUE,
    "Name; full" text COLLATE "C" DEFAULT E'it\'s',
    tags text[],
    scores int[],
    flags bit varying(9),
    patience interval day to second(3),
    budget numeric(5, -2),
    words tsvector,
    notes text
) WITH (fillfactor = 90);
ALTER TABLE customers ALTER notes SET STORAGE EXTERNAL;

CREATE TABLE orders (
    id bigserial,
    customer int REFERENCES customers,
    state status,
    placed date NOT NULL,
    total numeric(12, 2),
    twice bigint GENERATED ALWAYS AS (customer * 2) STORED,
    PRIMARY KEY (id, placed)
) PARTITION BY RANGE (placed);
CREATE TABLE orders_2026 PARTITION OF orders FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');
CREATE TABLE orders_2027 PARTITION OF orders FOR VALUES FROM ('2027-01-01') TO ('2028-01-01');
CREATE INDEX ON orders (customer);
CREATE TRIGGER touch BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION touch();

CREATE TABLE "Old Shop".customers (details jsonb, stay daterange);
CREATE INDEX details ON "Old Shop".customers USING gin (details);
CREATE UNLOGGED TABLE staging (line text);
CREATE MATERIALIZED VIEW totals AS SELECT customer, sum(total) FROM orders GROUP BY 1;

INSERT INTO customers (address, "Name; full", tags, scores, flags, patience, budget, words, notes)
SELECT n || '@example.com', E'Zoë\t\\.\n' || n, ARRAY['a b', NULL, md5(n::text)], ARRAY[[n, 2], [3, 4]], '101',
    '1 day', 1200, to_tsvector('simple', 'one two ' || n), CASE WHEN n % 20 = 3 THEN repeat('long ', 500) END
FROM generate_series(1, :orders / 10) n;
INSERT INTO orders (customer, state, placed, total)
SELECT 1 + n * 7919::bigint % (:orders / 10), 'new', date '2026-06-01' + n % 400, n / 7.0
FROM generate_series(1, :orders) n;
INSERT INTO "Old Shop".customers
SELECT jsonb_build_object('n', n), '[2026-01-01,2027-01-01)' FROM generate_series(1, :orders / 10) n;
