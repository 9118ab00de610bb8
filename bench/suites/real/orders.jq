# Grouping, sorting, reduction, string work, updates and serialisation over generate.py's orders.
def total: [.items[] | .count * .price] | add;

(group_by(.customer.city) | map({city: .[0].customer.city, orders: length, sum: (map(total) | add | floor)})),
(map(select(.paid | not) | {id, due: total}) | sort_by(-.due) | .[:20]),
(reduce (.[].note | split(" ")[]) as $word ({}; .[$word] += 1) | to_entries | sort_by(-.value, .key) | .[:20]),
([.[].items[].product] | unique | length),
(.[:300] | map(.customer.name |= ascii_upcase | del(.note)) | tojson | fromjson | [paths] | length),
(.[] | [.id, .customer.name, total] | @csv)
