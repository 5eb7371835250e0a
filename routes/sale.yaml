# yaml-language-server: $schema=feed.schema.json
# A fact table: each sale gets the surrogate keys of its customer and of its day.

kind: fact
table: fact_sale
key: [order_id]    # an order that comes again updates its row, so no total is doubled
time: sold_on      # a lookup picks the version that was valid at this time

columns:
  order_id: {type: bigint}
  sold_on:  {type: date}
  amount:   {type: "numeric(12,2)"}

# "dimension" names another feed, and "from" the headers that hold its key.
lookups:
  # A customer that is not known yet is added as an inferred member, and filled in when its own row arrives.
  customer_sk: {dimension: customer, from: [customer_id]}
  date_sk:     {dimension: calendar, from: [sold_on]}
