--
-- PostgreSQL database dump
--

\restrict key

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: Old Shop; Type: SCHEMA; Schema: -; Owner: xlfuncs
--

CREATE SCHEMA "Old Shop";


ALTER SCHEMA "Old Shop" OWNER TO xlfuncs;

--
-- Name: email; Type: DOMAIN; Schema: public; Owner: xlfuncs
--

CREATE DOMAIN public.email AS character varying(60) NOT NULL
	CONSTRAINT email_check CHECK (((VALUE)::text ~ '@'::text));


ALTER DOMAIN public.email OWNER TO xlfuncs;

--
-- Name: status; Type: TYPE; Schema: public; Owner: xlfuncs
--

CREATE TYPE public.status AS ENUM (
    'new',
    'shipped'
);


ALTER TYPE public.status OWNER TO xlfuncs;

--
-- Name: touch(); Type: FUNCTION; Schema: public; Owner: xlfuncs
--

CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- It's not a table: CREATE TABLE decoy (a int);
    RETURN NEW;
END $$;


ALTER FUNCTION public.touch() OWNER TO xlfuncs;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: customers; Type: TABLE; Schema: Old Shop; Owner: xlfuncs
--

CREATE TABLE "Old Shop".customers (
    details jsonb,
    stay daterange
);


ALTER TABLE "Old Shop".customers OWNER TO xlfuncs;

--
-- Name: customers; Type: TABLE; Schema: public; Owner: xlfuncs
--

CREATE TABLE public.customers (
    id integer NOT NULL,
    address public.email,
    "Name; full" text DEFAULT 'it''s'::text COLLATE pg_catalog."C",
    tags text[],
    scores integer[],
    flags bit varying(9),
    patience interval day to second(3),
    budget numeric(5,-2),
    words tsvector,
    notes text
)
WITH (fillfactor='90');
ALTER TABLE ONLY public.customers ALTER COLUMN notes SET STORAGE EXTERNAL;


ALTER TABLE public.customers OWNER TO xlfuncs;

--
-- Name: customers_id_seq; Type: SEQUENCE; Schema: public; Owner: xlfuncs
--

ALTER TABLE public.customers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.customers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: orders; Type: TABLE; Schema: public; Owner: xlfuncs
--

CREATE TABLE public.orders (
    id bigint NOT NULL,
    customer integer,
    state public.status,
    placed date NOT NULL,
    total numeric(12,2),
    twice bigint GENERATED ALWAYS AS ((customer * 2)) STORED
)
PARTITION BY RANGE (placed);


ALTER TABLE public.orders OWNER TO xlfuncs;

--
-- Name: orders_id_seq; Type: SEQUENCE; Schema: public; Owner: xlfuncs
--

CREATE SEQUENCE public.orders_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.orders_id_seq OWNER TO xlfuncs;

--
-- Name: orders_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: xlfuncs
--

ALTER SEQUENCE public.orders_id_seq OWNED BY public.orders.id;


--
-- Name: orders_2026; Type: TABLE; Schema: public; Owner: xlfuncs
--

CREATE TABLE public.orders_2026 (
    id bigint DEFAULT nextval('public.orders_id_seq'::regclass) CONSTRAINT orders_id_not_null NOT NULL,
    customer integer,
    state public.status,
    placed date CONSTRAINT orders_placed_not_null NOT NULL,
    total numeric(12,2),
    twice bigint GENERATED ALWAYS AS ((customer * 2)) STORED
);


ALTER TABLE public.orders_2026 OWNER TO xlfuncs;

--
-- Name: orders_2027; Type: TABLE; Schema: public; Owner: xlfuncs
--

CREATE TABLE public.orders_2027 (
    id bigint DEFAULT nextval('public.orders_id_seq'::regclass) CONSTRAINT orders_id_not_null NOT NULL,
    customer integer,
    state public.status,
    placed date CONSTRAINT orders_placed_not_null NOT NULL,
    total numeric(12,2),
    twice bigint GENERATED ALWAYS AS ((customer * 2)) STORED
);


ALTER TABLE public.orders_2027 OWNER TO xlfuncs;

--
-- Name: staging; Type: TABLE; Schema: public; Owner: xlfuncs
--

CREATE UNLOGGED TABLE public.staging (
    line text
);


ALTER TABLE public.staging OWNER TO xlfuncs;

--
-- Name: totals; Type: MATERIALIZED VIEW; Schema: public; Owner: xlfuncs
--

CREATE MATERIALIZED VIEW public.totals AS
 SELECT customer,
    sum(total) AS sum
   FROM public.orders
  GROUP BY customer
  WITH NO DATA;


ALTER MATERIALIZED VIEW public.totals OWNER TO xlfuncs;

--
-- Name: orders_2026; Type: TABLE ATTACH; Schema: public; Owner: xlfuncs
--

ALTER TABLE ONLY public.orders ATTACH PARTITION public.orders_2026 FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');


--
-- Name: orders_2027; Type: TABLE ATTACH; Schema: public; Owner: xlfuncs
--

ALTER TABLE ONLY public.orders ATTACH PARTITION public.orders_2027 FOR VALUES FROM ('2027-01-01') TO ('2028-01-01');


--
-- Name: orders id; Type: DEFAULT; Schema: public; Owner: xlfuncs
--

ALTER TABLE ONLY public.orders ALTER COLUMN id SET DEFAULT nextval('public.orders_id_seq'::regclass);


--
-- Data for Name: customers; Type: TABLE DATA; Schema: Old Shop; Owner: xlfuncs
--

COPY "Old Shop".customers (details, stay) FROM stdin;
{"n": 1}	[2026-01-01,2027-01-01)
{"n": 2}	[2026-01-01,2027-01-01)
{"n": 3}	[2026-01-01,2027-01-01)
{"n": 4}	[2026-01-01,2027-01-01)
\.


--
-- Data for Name: customers; Type: TABLE DATA; Schema: public; Owner: xlfuncs
--

COPY public.customers (id, address, "Name; full", tags, scores, flags, patience, budget, words, notes) FROM stdin;
1	1@example.com	Zoë\t\\.\n1	{"a b",NULL,c4ca4238a0b923820dcc509a6f75849b}	{{1,2},{3,4}}	101	1 day	1200	'1':3 'one':1 'two':2	\N
2	2@example.com	Zoë\t\\.\n2	{"a b",NULL,c81e728d9d4c2f636f067f89cc14862c}	{{2,2},{3,4}}	101	1 day	1200	'2':3 'one':1 'two':2	\N
3	3@example.com	Zoë\t\\.\n3	{"a b",NULL,eccbc87e4b5ce2fe28308fd9f2a7baf3}	{{3,2},{3,4}}	101	1 day	1200	'3':3 'one':1 'two':2	long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long long 
4	4@example.com	Zoë\t\\.\n4	{"a b",NULL,a87ff679a2f3e71d9181a67b7542122c}	{{4,2},{3,4}}	101	1 day	1200	'4':3 'one':1 'two':2	\N
\.


--
-- Data for Name: orders_2026; Type: TABLE DATA; Schema: public; Owner: xlfuncs
--

COPY public.orders_2026 (id, customer, state, placed, total) FROM stdin;
1	4	new	2026-06-02	0.14
2	3	new	2026-06-03	0.29
3	2	new	2026-06-04	0.43
4	1	new	2026-06-05	0.57
5	4	new	2026-06-06	0.71
6	3	new	2026-06-07	0.86
7	2	new	2026-06-08	1.00
8	1	new	2026-06-09	1.14
9	4	new	2026-06-10	1.29
10	3	new	2026-06-11	1.43
11	2	new	2026-06-12	1.57
12	1	new	2026-06-13	1.71
13	4	new	2026-06-14	1.86
14	3	new	2026-06-15	2.00
15	2	new	2026-06-16	2.14
16	1	new	2026-06-17	2.29
17	4	new	2026-06-18	2.43
18	3	new	2026-06-19	2.57
19	2	new	2026-06-20	2.71
20	1	new	2026-06-21	2.86
21	4	new	2026-06-22	3.00
22	3	new	2026-06-23	3.14
23	2	new	2026-06-24	3.29
24	1	new	2026-06-25	3.43
25	4	new	2026-06-26	3.57
26	3	new	2026-06-27	3.71
27	2	new	2026-06-28	3.86
28	1	new	2026-06-29	4.00
29	4	new	2026-06-30	4.14
30	3	new	2026-07-01	4.29
31	2	new	2026-07-02	4.43
32	1	new	2026-07-03	4.57
33	4	new	2026-07-04	4.71
34	3	new	2026-07-05	4.86
35	2	new	2026-07-06	5.00
36	1	new	2026-07-07	5.14
37	4	new	2026-07-08	5.29
38	3	new	2026-07-09	5.43
39	2	new	2026-07-10	5.57
40	1	new	2026-07-11	5.71
\.


--
-- Data for Name: orders_2027; Type: TABLE DATA; Schema: public; Owner: xlfuncs
--

COPY public.orders_2027 (id, customer, state, placed, total) FROM stdin;
\.


--
-- Data for Name: staging; Type: TABLE DATA; Schema: public; Owner: xlfuncs
--

COPY public.staging (line) FROM stdin;
\.


--
-- Name: customers_id_seq; Type: SEQUENCE SET; Schema: public; Owner: xlfuncs
--

SELECT pg_catalog.setval('public.customers_id_seq', 4, true);


--
-- Name: orders_id_seq; Type: SEQUENCE SET; Schema: public; Owner: xlfuncs
--

SELECT pg_catalog.setval('public.orders_id_seq', 40, true);


--
-- Name: customers customers_address_key; Type: CONSTRAINT; Schema: public; Owner: xlfuncs
--

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_address_key UNIQUE (address);


--
-- Name: customers customers_pkey; Type: CONSTRAINT; Schema: public; Owner: xlfuncs
--

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);


--
-- Name: orders orders_pkey; Type: CONSTRAINT; Schema: public; Owner: xlfuncs
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id, placed);


--
-- Name: orders_2026 orders_2026_pkey; Type: CONSTRAINT; Schema: public; Owner: xlfuncs
--

ALTER TABLE ONLY public.orders_2026
    ADD CONSTRAINT orders_2026_pkey PRIMARY KEY (id, placed);


--
-- Name: orders_2027 orders_2027_pkey; Type: CONSTRAINT; Schema: public; Owner: xlfuncs
--

ALTER TABLE ONLY public.orders_2027
    ADD CONSTRAINT orders_2027_pkey PRIMARY KEY (id, placed);


--
-- Name: details; Type: INDEX; Schema: Old Shop; Owner: xlfuncs
--

CREATE INDEX details ON "Old Shop".customers USING gin (details);


--
-- Name: orders_customer_idx; Type: INDEX; Schema: public; Owner: xlfuncs
--

CREATE INDEX orders_customer_idx ON ONLY public.orders USING btree (customer);


--
-- Name: orders_2026_customer_idx; Type: INDEX; Schema: public; Owner: xlfuncs
--

CREATE INDEX orders_2026_customer_idx ON public.orders_2026 USING btree (customer);


--
-- Name: orders_2027_customer_idx; Type: INDEX; Schema: public; Owner: xlfuncs
--

CREATE INDEX orders_2027_customer_idx ON public.orders_2027 USING btree (customer);


--
-- Name: orders_2026_customer_idx; Type: INDEX ATTACH; Schema: public; Owner: xlfuncs
--

ALTER INDEX public.orders_customer_idx ATTACH PARTITION public.orders_2026_customer_idx;


--
-- Name: orders_2026_pkey; Type: INDEX ATTACH; Schema: public; Owner: xlfuncs
--

ALTER INDEX public.orders_pkey ATTACH PARTITION public.orders_2026_pkey;


--
-- Name: orders_2027_customer_idx; Type: INDEX ATTACH; Schema: public; Owner: xlfuncs
--

ALTER INDEX public.orders_customer_idx ATTACH PARTITION public.orders_2027_customer_idx;


--
-- Name: orders_2027_pkey; Type: INDEX ATTACH; Schema: public; Owner: xlfuncs
--

ALTER INDEX public.orders_pkey ATTACH PARTITION public.orders_2027_pkey;


--
-- Name: orders touch; Type: TRIGGER; Schema: public; Owner: xlfuncs
--

CREATE TRIGGER touch BEFORE INSERT ON public.orders FOR EACH ROW EXECUTE FUNCTION public.touch();


--
-- Name: orders orders_customer_fkey; Type: FK CONSTRAINT; Schema: public; Owner: xlfuncs
--

ALTER TABLE public.orders
    ADD CONSTRAINT orders_customer_fkey FOREIGN KEY (customer) REFERENCES public.customers(id);


--
-- Name: totals; Type: MATERIALIZED VIEW DATA; Schema: public; Owner: xlfuncs
--

REFRESH MATERIALIZED VIEW public.totals;


--
-- PostgreSQL database dump complete
--

\unrestrict key

