kind: fact
append: true
source: {settle: 0}
columns: {page: {}}
lookups: {shop_sk: {dimension: shop}}
