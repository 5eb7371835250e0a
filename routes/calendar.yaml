# yaml-language-server: $schema=feed.schema.json
# A date dimension with a row for each day, keyed as 20240304. It reads no files: it is filled when first needed.

kind: calendar
table: dim_calendar
from: 2020-01-01
to: 2035-12-31     # a fact dated outside these two days is a bad row
