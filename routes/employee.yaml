# yaml-language-server: $schema=feed.schema.json
# An employee dimension that mixes fixed, overwritten and historical columns.
# This file's name is the feed's name: it loads whatever is dropped in inbox/employee/.

table: dim_employee        # created by the first load
key: [employee_id]         # what identifies an employee in the source
effective: filename        # employee_2024-03-04.csv says how things stood on that day

# A column reads the header of the same name, whatever its case and spacing: "First Name" is first_name.
columns:
  employee_id: {type: integer}

  # Type 0: the first value stays. A row that tries to change it is listed in inbox/employee/reports/.
  gender:            {type: char(1), scd: 0}
  first_name:        {scd: 0}
  permanent_address: {scd: 0}

  # Type 1: overwritten. With "overwrite: current", older versions keep the address that they had.
  present_address: {scd: 1, overwrite: current}

  # Type 2: a change closes the employee's current row and adds a new one.
  designation:    {scd: 2}
  marital_status: {scd: 2}
  last_name:      {scd: 2}

  # Never compared: it differs in every file, and only records which export started a version.
  export_no: {type: integer, scd: none}
