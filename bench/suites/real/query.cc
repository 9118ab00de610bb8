// usage: query SEED COUNT. Builds a document of orders, prints it, parses that, and runs XPath on
// it.
#include "pugixml.hpp"

#include <cstdio>
#include <random>
#include <sstream>

int main(int, char **argv) {
  std::mt19937 random(std::stoi(argv[1]));
  pugi::xml_document built;
  pugi::xml_node orders = built.append_child("orders");
  for (int left = std::stoi(argv[2]); left > 0; --left) {
    pugi::xml_node order = orders.append_child("order");
    order.append_attribute("city") = ("city" + std::to_string(random() % 50)).c_str();
    order.append_child("note").text() = random() % 3 ? "leave at the door" : "ring & wait <2 min>";
    for (unsigned items = 1 + random() % 4; items > 0; --items)
      order.append_child("item").append_attribute("count") = static_cast<int>(random() % 9);
  }
  std::ostringstream text;
  built.save(text);
  pugi::xml_document parsed;
  if (!parsed.load_string(text.str().c_str()))
    return 1;
  for (const char *query :
       {"count(//order[@city = 'city7']/item)", "count(//item[@count = '3']/..)",
        "count(//order[contains(note, 'wait') and count(item) > 2])",
        "count(//note[string-length(normalize-space()) > 17] | //item[last()])",
        "count(//item[following-sibling::item/@count = @count])"})
    std::printf("%g\n", pugi::xpath_query(query).evaluate_number(parsed));
}
