# yaml-language-server: $schema=feed.schema.json
# A hybrid (Type 6) dimension: each version shows the status then, and the status now.

table: dim_person
key: [person_id]
effective: filename

columns:
  person_id: {type: integer}

  # Type 1: a corrected name or a new address shows on every version.
  name:  {scd: 1}
  email: {scd: 1}

  # Type 6: going from student to working adds a version, and sets current_status on the old ones too.
  # Group by status for "what they were at the time", and by current_status for "what they are today".
  status: {scd: 6, current: current_status}
