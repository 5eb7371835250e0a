# yaml-language-server: $schema=feed.schema.json
# A plain upsert: new keys are inserted and changed rows overwritten. With only Type 1 columns, no version is added.

table: dim_client
key: [client_ref]

columns:
  # A text key keeps its leading zeros. "from" names the header where it differs from the column.
  client_ref:   {type: varchar(11), from: Reference}
  surname:      {scd: 1}
  town:         {scd: 1}
  credit_limit: {type: "numeric(10,2)", scd: 1}
  active:       {type: boolean, scd: 1}

# Audit columns: when a row was inserted and last changed, and by which database user.
system:
  created_at: created_at
  created_by: created_by
  updated_at: updated_at
  updated_by: updated_by
