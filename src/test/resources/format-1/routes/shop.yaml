key: code
snapshot: "full*"
source: {settle: 0}
columns: {code: {}, mail: {scd: 1}, area: {}, staff: {type: integer, scd: 1}}
