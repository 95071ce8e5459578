#include "cel/selector.h"

#include "base/text.h"
#include "cel/device_value.h"
#include "cel/evaluator.h"
#include "cel/parser.h"

namespace ksched::cel {
namespace {

Answer answerFrom(const Value& result) {
  if (const auto* truth = result.as<bool>()) return {*truth ? Answer::Kind::Yes : Answer::Kind::No};
  if (const auto* error = result.as<Error>()) return {Answer::Kind::Error, error->text};
  const auto notBool = [&](std::string_view why) {
    return Answer{Answer::Kind::Error,
                  concat("CEL result of type ", typeName(result), " could not be converted to bool: ", why)};
  };
  if (result.is<std::int64_t>()) return notBool("unsupported type conversion from 'int' to bool");
  if (result.is<std::string>()) return notBool("unsupported native conversion from string to 'bool'");
  if (result.is<Semver>()) return notBool("type conversion error from 'Semver' to 'bool'");
  return {Answer::Kind::NotModelled, concat("a result of type ", typeName(result))};
}

}  // namespace

std::optional<std::string_view> Answer::missingKey() const {
  if (!text.starts_with(kNoSuchKey)) return std::nullopt;
  return std::string_view(text).substr(kNoSuchKey.size());
}

Selector::Selector(std::string_view source) {
  try {
    root_ = std::make_shared<Expression>(parse(source));
  } catch (const NotModelled& obstacle) {
    obstacle_ = obstacle.what();
  }
}

Answer Selector::evaluate(Symbol driver, const api::Device& device) const {
  if (!root_) return {Answer::Kind::NotModelled, obstacle_};
  try {
    return answerFrom(cel::evaluate(*root_, deviceValue(driver, device)));
  } catch (const NotModelled& obstacle) {
    return {Answer::Kind::NotModelled, obstacle.what()};
  }
}

}  // namespace ksched::cel
