kind: fact
key: n
time: day
source: {settle: 0}
columns: {n: {type: integer}, day: {type: date}, state: {}}
lookups: {shop_sk: {dimension: shop}}
