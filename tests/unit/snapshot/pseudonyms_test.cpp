#include "snapshot/pseudonyms.h"

#include <gtest/gtest.h>

#include <set>
#include <string>

#include "base/random.h"

namespace ksched::snapshot {
namespace {

Pseudonyms pseudonymsFor(const std::set<std::string>& names) {
  Pseudonyms pseudonyms;
  pseudonyms.keep("default kube");
  for (const std::string& name : names) pseudonyms.rename(name);
  pseudonyms.assign();
  return pseudonyms;
}

TEST(Pseudonyms, KeepPunctuationOrdinalsAndMeaningfulWords) {
  Pseudonyms names = pseudonymsFor({"default/web-0", "data-web-0", "kube", "123456789012"});
  EXPECT_EQ(names.rename("default/web-0"), "default/l001-0");
  EXPECT_EQ(names.rename("data-web-0"), "a002-l001-0");
  EXPECT_EQ(names.rename("123456789012"), "a001");
}

TEST(Pseudonyms, HideAllOfAnAddressButItsFirstNumber) {
  Pseudonyms names = pseudonymsFor({"ip-10-27-8-215", "ip-10-27-8-216"});
  EXPECT_EQ(names.rename("ip-10-27-8-215"), "a003-10-a001");
  EXPECT_EQ(names.rename("ip-10-27-8-216"), "a003-10-a002");
}

TEST(Pseudonyms, SortAsTheirNamesDo) {
  const std::vector<std::string> parts = {"a", "de", "default", "kub", "kube", "z", "1", "10", "7", "-", "."};
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    std::set<std::string> names;
    while (names.size() < 30) {
      std::string name = parts[random.below(6)];
      for (std::size_t more = random.below(4); more > 0; --more) name += parts[random.below(parts.size())];
      names.insert(name);
    }
    Pseudonyms pseudonyms = pseudonymsFor(names);
    std::string last;
    for (const std::string& name : names) {
      ASSERT_LT(last, pseudonyms.rename(name)) << name << " in round " << round;
      last = pseudonyms.rename(name);
    }
  }
}

}  // namespace
}  // namespace ksched::snapshot
