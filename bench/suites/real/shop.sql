-- Indexing, joins, aggregates, windows, text search and updates over generate.py's shop.
CREATE INDEX sale_by_customer ON sale(customer, day);
CREATE INDEX sale_by_product ON sale(product);

SELECT city, count(*), sum(cents) FROM sale JOIN customer ON customer.id = sale.customer
GROUP BY city ORDER BY 3 DESC, 1;

SELECT product, count(DISTINCT customer), round(avg(cents), 2) FROM sale
GROUP BY product HAVING count(*) > 5 ORDER BY 2 DESC, 1 LIMIT 30;

SELECT count(*), sum(length(replace(upper(note), 'E', ''))) FROM sale
WHERE note LIKE '%an%er%' OR note GLOB '*st[aeiou]*';

SELECT max(running), sum(place) FROM (
  SELECT sum(cents) OVER history AS running, rank() OVER history AS place FROM sale
  WINDOW history AS (PARTITION BY customer ORDER BY day));

SELECT name, (SELECT max(cents) FROM sale WHERE customer = customer.id) AS best FROM customer
ORDER BY best DESC, id LIMIT 20;

SELECT strftime('%Y-%m', '2020-01-01', day || ' days') AS month, sum(cents) FROM sale GROUP BY month;

SELECT count(*) FROM sale a JOIN sale b ON a.customer = b.customer AND b.day BETWEEN a.day + 1 AND a.day + 60;

BEGIN;
UPDATE sale SET cents = cents * 11 / 10, day = day + 1 WHERE id % 3 = 0;
DELETE FROM sale WHERE customer IN (SELECT id FROM customer WHERE id % 7 = 0);
COMMIT;

SELECT id, note FROM sale ORDER BY note, id LIMIT 20 OFFSET 2000;
PRAGMA integrity_check;
