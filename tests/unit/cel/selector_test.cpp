#include "cel/selector.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "base/text.h"

namespace ksched::cel {
namespace {

// `a` and `c` stand for the attributes and the capacity in the driver's domain.
std::string celAnswer(const std::string& expression) {
  api::Device device;
  device.attributes = {
      {Symbol("index"), std::int64_t{3}},       {Symbol("mig"), true},
      {Symbol("model"), Symbol("NVIDIA A100")}, {Symbol("driver"), api::VersionText{Symbol("580.0.0-rc.10")}},
      {Symbol("list"), std::monostate()},       {Symbol("other.io/root"), Symbol("pci0")}};
  device.capacity = {{Symbol("memory"), {*api::Quantity::parse("1.5Gi")}}};
  const Selector selector(
      concat("cel.bind(a, device.attributes['gpu.io'], cel.bind(c, device.capacity['gpu.io'], ", expression, "\n))"));
  const Answer answer = selector.evaluate(Symbol("gpu.io"), device);
  if (answer.kind == Answer::Kind::NotModelled) return "not modelled: " + answer.text;
  return answer.kind == Answer::Kind::Error ? answer.text : answer.kind == Answer::Kind::Yes ? "true" : "false";
}

void expectCelAnswers(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [expression, expected] : cases)
    EXPECT_EQ(celAnswer(expression), expected) << expression.substr(0, 200);
}

std::string timesOver(std::string_view text, std::size_t times) { return join(std::vector(times, text), ""); }

TEST(CelSelector, Evaluates) {
  expectCelAnswers({
      {"device.driver == \"gpu.io\" // a comment", "true"},
      {"1 + 2 * a.index - 8 / 4 % 3 == 5", "true"},
      {"a.index == 3u && a.index < 3.5 && -1 < 1u", "true"},
      {"a.index == '3'", "false"},
      {"a.mig ? a.index > 5 : true", "false"},
      {"device.attributes['other.io'].root == 'pci0' && !has(a.root)", "true"},
      {"size(device.attributes['none.io']) == 0 && !('none.io' in device.attributes)", "true"},
      {"a.?absent.orValue(7) == 7 && a[?'index'].hasValue()", "true"},
      {"a.exists(k, k.startsWith('mo')) && [1, 2].map(x, x * 2) == [2, 4]", "true"},
      {"[3, 3].exists_one(x, x == a.index)", "false"},
      {R"(a.model.matches(r'(?i)a\d{3}$') && a.model.find('[0-9]+') == '100')", "true"},
      {"a.model.lowerAscii().split(' ')[1].substring(1, 3).replace('0', 'x') == '1x'", "true"},
      {"c.memory == quantity('1536Mi') && c.memory.sub(quantity('1Gi')).isLessThan(quantity('1G'))", "true"},
      {"c.memory.isInteger() && !quantity('1.5Gi').isInteger()", "true"},
      {"a.driver.isGreaterThan(semver('580.0.0-rc.3')) && a.driver.isLessThan(semver('v580', true))", "true"},
      {"a.driver != '580.0.0-rc.10'", "true"},
      {"[3, 1, 2].min() == 1 && [3, 1, 2].max() == 3 && [3, 1, 2].sum() == 6 && ![3, 1].isSorted()", "true"},
      {"sets.equivalent([1, 2, 2], [2, 1]) && [1, 2, 3].map(x, x > 1, x * 2) == [4, 6]", "true"},
      {"'ab'.split('') == ['a', 'b'] && 'abc'.split('', 2) == ['a', 'bc'] && 'ab'.replace('', '-') == '-a-b-'", "true"},
      {"'abab'.indexOf('b', 2) == 3 && 'abab'.lastIndexOf('a') == 2 && 'ab'.indexOf('c') == -1", "true"},
      {"[1, 2, 1].indexOf(1) == 0 && [1, 2, 1].lastIndexOf(1) == 2 && [1].lastIndexOf(2) == -1", "true"},
      {"size('é1') == 2 && quantity('1500m').asApproximateFloat() == 1.5 && quantity('2k').asInteger() == 2000",
       "true"},
      {"'a12b3'.findAll('[0-9]*') == ['', '12', '3'] && double('1.5') == 1.5 && bool('T')", "true"},
  });
}

TEST(CelSelector, ADecisiveOperandOutweighsAnError) {
  expectCelAnswers({
      {"a.absent || a.mig", "true"},
      {"a.absent && !a.mig", "false"},
      {"a.absent && a.mig", "no such key: absent"},
      {"[0, 1].exists(x, 1 / x == 1)", "true"},
      {"[0, 1].all(x, 1 / x == 1)", "division by zero"},
  });
}

TEST(CelSelector, FailsInTheRealWords) {
  expectCelAnswers({
      {"a.model > 3", "no such overload"},
      {"a.driver == '1.0.0'", "no such overload"},
      {"a.driver > 3", "no such overload: _>_"},
      {"a.model.isGreaterThan(semver('1.0.0'))", "no such overload: isGreaterThan(string, kubernetes.Semver)"},
      {"a.index + 9223372036854775807 > 0", "integer overflow"},
      {"[1][a.index] == 1", "index out of bounds: 3"},
      {"semver('1.2') == a.driver", "No Major.Minor.Patch elements found"},
      {"quantity('1K') == c.memory", "unable to parse quantity's suffix"},
      {"a.index",
       "CEL result of type int could not be converted to bool: unsupported type conversion from 'int' to bool"},
  });
}

TEST(CelSelector, OutsideTheSubsetIsNeitherTrueNorFalse) {
  expectCelAnswers({
      {"true || isURL('x')", "not modelled: the function isURL()"},
      {"node.name == 'x'", "not modelled: the name `node.name`"},
      {"a.list == 1 || true", "not modelled: an attribute that is no int, bool, string or version"},
      {"a.model.matches('(')", "not modelled: the regular expression \"(\""},
      {"'é'.charAt(0) == 'e'", "not modelled: positions in text that is not ASCII"},
      {"a.index = 3", "not modelled: \"=\" at character 89"},
  });
}

TEST(CelSelector, LengthNestingAndCostAreBounded) {
  const std::string tooDeep = "not modelled: nesting deeper than 100";
  const std::string tooCostly = "not modelled: an evaluation this costly";
  expectCelAnswers({
      {timesOver("false || ", 1000) + "true", "true"},
      {timesOver("false || ", 1200) + "true", "not modelled: an expression of more than 10,240 bytes"},
      {timesOver("(", 4000) + "true" + timesOver(")", 4000), tooDeep},
      {timesOver("1+", 4000) + "1 > 0", tooDeep},
      {timesOver("[0, 1, 2, 3].all(x, ", 30) + "true" + timesOver(")", 30), tooCostly},
      {"cel.bind(s, 'ab', " + timesOver("cel.bind(s, s + s, ", 60) + "s == ''" + timesOver(")", 61), tooCostly},
      {"cel.bind(l, [1], " + timesOver("cel.bind(l, [l, l], ", 60) + "l == l" + timesOver(")", 61), tooCostly},
  });
}

}  // namespace
}  // namespace ksched::cel
