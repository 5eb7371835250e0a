# yaml-language-server: $schema=feed.schema.json
# A Type 3 dimension: one row for each customer, with the region before the last move beside the present one.
# The sale feed looks its customers up here.

table: dim_customer
key: [customer_id]
effective: filename

columns:
  customer_id: {type: varchar(10)}

  # A sale may name a customer that has not arrived yet. The placeholder is its name until it does.
  name: {scd: 1, placeholder: (not yet known)}

  # Type 3: going from West to Northwest overwrites region, and moves West into previous_region.
  region: {scd: 3, previous: [previous_region]}
