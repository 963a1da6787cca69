CREATE TABLE IF NOT EXISTS ticks (symbol String NOT NULL, price DECIMAL(12,2));
CREATE TABLE IF NOT EXISTS quotes (symbol String, price DECIMAL(12,2), PRIMARY KEY (symbol));
CREATE TRANSFORM IF NOT EXISTS latest_quote INTO quotes AS
  SELECT symbol, price FROM ticks WHERE price > 0;
