#include "base/text.h"

#include <gmock/gmock.h>

#include <optional>

#include "base/phrases.h"
#include "base/symbol.h"
#include "base/utf8.h"
#include "page/page.h"

namespace ksched {
namespace {

TEST(Text, QuotesAsGo) { EXPECT_EQ(goQuoted("a\"b\\c\n\x01"), R"("a\"b\\c\n\x01")"); }

TEST(Text, ParsesIntegersAsGo) {
  EXPECT_EQ(parseInteger("+7"), 7);
  EXPECT_EQ(parseInteger("010"), 10);
  EXPECT_EQ(parseInteger("-9223372036854775808"), INT64_MIN);
  for (const char* text : {"", "+", "+-1", "1.0", " 1", "9223372036854775808"})
    EXPECT_FALSE(parseInteger(text)) << text;
}

TEST(Text, ParsesOnlyWholeDecimalNumbers) {
  EXPECT_EQ(parseDouble("-1.5e2"), -150);
  for (const char* text : {"", " 1", "1 ", "+1", "0x10", "1,5", "e3", "1e-999"})
    EXPECT_EQ(parseDouble(text), std::nullopt) << text;
}

// Which of several equal nodes wins rests on these, so they are the same with every compiler.
TEST(Text, HashesAlikeEverywhere) {
  EXPECT_EQ(Symbol("wk-c1").hash(), 0xb1baabac9fad4a28ULL);
  EXPECT_EQ(Symbol("a name of many words").hash(), 0x34efcaa57c8359eULL);
}

TEST(Text, ParsesBooleansAsGo) {
  EXPECT_EQ(parseBool("T"), true);
  EXPECT_EQ(parseBool("False"), false);
  for (const char* text : {"", "yes", "tRUE", " true"}) EXPECT_FALSE(parseBool(text).has_value()) << text;
}

TEST(Text, QuotesOnlyShellWordsThatNeedIt) {
  EXPECT_EQ(shellWord("pod/web-0"), "pod/web-0");
  EXPECT_EQ(shellWord(""), "''");
  EXPECT_EQ(shellWord("it's $HOME"), R"('it'\''s $HOME')");
}

TEST(Text, CountsInWords) {
  EXPECT_EQ(counted(std::int64_t{1}, "node"), "1 node");
  EXPECT_EQ(counted(std::int64_t{1'234'567}, "node"), "1,234,567 nodes");
}

TEST(Text, SuggestsOnlyNearSpellings) {
  EXPECT_THAT(nearSpellings("genral", {"batch", "general", "gpu"}), testing::ElementsAre("general"));
  EXPECT_THAT(nearSpellings("warehouse", {"batch", "general"}), testing::IsEmpty());
}

TEST(Text, TrimsBothEnds) {
  EXPECT_EQ(trimmed(" \ta b\r\n"), "a b");
  EXPECT_EQ(trimmed(" \n"), "");
}

TEST(Text, DecodesOnlyWellFormedUtf8) {
  EXPECT_EQ(firstCharacter("\xe2\x82\xac!").code, U'\u20ac');
  EXPECT_EQ(firstCharacter("\xf4\x8f\xbf\xbf").length, 4U);
  for (const char* text : {"\x80", "\xc0\xaf", "\xe2\x82", "\xe2\x82!", "\xed\xa0\x80", "\xf4\x90\x80\x80"})
    EXPECT_EQ(firstCharacter(text).length, 0U) << goQuoted(text);
}

}  // namespace
}  // namespace ksched
