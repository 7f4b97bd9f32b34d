"""Sources for tests. The two long ones were never formatted."""

BAD_PY, GOOD_PY = "x=1\n", "x = 1\n"
BAD_CC, GOOD_CC = "int  x;\n", "int x;\n"

OLD_YAPF = '[tools.yapf]\nversion = "0.30.0"\n'
OLD_CLANG_FORMAT = '[tools.clang-format]\nversion = "11.1.0"\n'
NEW_CLANG_FORMAT = '[tools.clang-format]\nversion = "19.1.7"\n'

# 1 kB that keeps yapf busy for minutes.
SLOW_PY = "y = " + "(" * 80 + "x" + "".join(f" * t + c[{n}])" for n in range(80)) + "\n"

PYTHON = b'''\
#!/usr/bin/env python3
"""Keeps stock."""
import os,sys
from typing import (Any,
  Optional)
LIMIT=10;DEBUG=False
NAMES = { 'a':1,
  'b':2 }  # by name

# Items.
@register( "item" )
class Item( Base ):
  """One thing.

  It has a price.
  """
  count=0
  def __init__(self,name,price = 0):
    self.name=name
    self.price = price  # in cents

  @property
  def label(self): return self.name
  class Meta:
    table = "items"
    def key(self):
      return 1
  async def save(self, database, retries=3, timeout=None, on_failure=None, verbose=False):
    for attempt in range( retries ):
      try:
        await database.put(self.name, self.price)
        break
      except IOError as error :
        # Try again.
        log(error, attempt)
      finally:
        database.close()
    else:
      raise Failed("""could not
  save""" , self)
def total(items):
  result = 0
  for item in items:
    if item.price>0 and \\
        item.count:
      result += item.price
    elif item.price is None: continue
    else:
      result -= 1
      # Refunds count.



  def rounded(value):
    return round(value, 2)
  return rounded(result)


def report(items, out = sys.stdout):
  with open(os.devnull) as sink:
    rows = [ (item.name, item.price) for item in items if item.price and item.name != "" ]
    while rows:
      print(rows.pop(), file=out)
  return None
if __name__ == "__main__":
  report([])
  sys.exit(0)
'''

CPP = b"""\
// Keeps stock.
#include <vector>
#include <map>
#include "stock.h"

#define CHECK(x) \\
    if (!(x)) { \\
        abort(); \\
    }

namespace stock {
/* An item,
 * with a price. */
class Item
{
public:
    Item(int price,int count) : price_(price), count_(count) {}
    int total() const
    {
        return price_*count_;
    }
private:
    int price_; // in cents
    int count_;  // on the shelf
};

const char* kHelp = R"(usage:
    stock  FILE

)";
int Sum(const std::vector<Item> &items, int limit, bool skip_empty, int *count, int *largest)
{
    int result = 0;
    for (const Item& item : items) {
        if (item.total()>limit)
            continue;
#ifdef TRACE
        Log("adding",
            item.total());
#endif
        result += item.total();
    }



    switch (result) {
    case 0: return -1;
    default:
        break;
    }
    return result;
}
}
"""
