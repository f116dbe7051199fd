#!/bin/ksh
fastload <<END
SESSIONS 4;
LOGON example/loader,$PASSWORD;
DROP TABLE stage.prices;
CREATE TABLE stage.prices, FALLBACK (sku INTEGER NOT NULL, price DECIMAL(9,2)) PRIMARY INDEX (sku);
SET RECORD VARTEXT ",";
RECORD 2;
DEFINE sku (VARCHAR(10)), price (VARCHAR(11)) FILE = /data/in/prices.csv;
BEGIN LOADING stage.prices ERRORFILES stage.prices_e1, stage.prices_e2;
INSERT INTO stage.prices VALUES (:sku, :price);
END LOADING;
LOGOFF;
END
