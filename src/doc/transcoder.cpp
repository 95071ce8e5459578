#include "doc/transcoder.h"

#include <algorithm>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/json_string.h"
#include "base/text.h"
#include "doc/limits.h"
#include "doc/yaml_errors.h"
#include "doc/yaml_events.h"
#include "doc/yaml_scalar.h"

namespace ksched::doc {
namespace {

class Transcoder {
 public:
  Transcoder(std::string_view yaml, Origin start, std::string& json)
      : text_{yaml, start},
        events_(yaml),
        json_(json),
        aliasBudget_(std::min(kMaxPieceBytes, kAliasAllowanceBytes + kAliasGrowth * yaml.size())) {}

  YamlTraces run() {
    while (next() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      anchors_.clear();
      next();
      value(0);
      json_ += ' ';
    }
    return std::move(traces_);
  }

 private:
  yaml_event_type_t next() {
    if (!events_.advance()) throw yamlSyntaxError(text_, events_);
    return event_.type;
  }

  void value(std::size_t depth) {
    if (depth > kMaxDepth) throw InputError(here(), concat("values are nested more than ", kMaxDepth, " deep"));
    catchUp();
    if (event_.type == YAML_ALIAS_EVENT) return alias();
    const std::size_t begin = json_.size();
    const std::string anchor(events_.anchor());
    if (event_.type == YAML_SCALAR_EVENT) {
      scalar();
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      sequence(depth);
    } else {
      mapping(depth);
    }
    if (anchor.empty()) return;
    spend(json_.size() - begin);
    anchors_[anchor] = onOneLine(begin);
  }

  void scalar() {
    const std::string_view text = events_.scalar();
    const std::string_view tag = events_.scalarTag();
    const bool typed =
        tag.empty() ? event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE
                    : tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG || tag == YAML_BOOL_TAG || tag == YAML_NULL_TAG;
    if (!typed || !resolvePlainScalar(text, json_)) appendJsonString(json_, text);
  }

  void sequence(std::size_t depth) {
    json_ += '[';
    for (bool first = true; next() != YAML_SEQUENCE_END_EVENT; first = false) {
      if (!first) json_ += ',';
      value(depth + 1);
    }
    json_ += ']';
  }

  void mapping(std::size_t depth) {
    json_ += '{';
    bool first = true;
    while (next() != YAML_MAPPING_END_EVENT) {
      if (events_.atBareScalar() && events_.scalar() == "<<") {
        merge(depth, first);
        continue;
      }
      if (!first) json_ += ',';
      first = false;
      key(depth);
      next();
      value(depth + 1);
    }
    json_ += '}';
  }

  // A key that resolves to a number or a boolean becomes the text of that.
  void key(std::size_t depth) {
    catchUp();
    const std::size_t begin = json_.size();
    if (event_.type == YAML_SCALAR_EVENT || event_.type == YAML_ALIAS_EVENT) value(depth);
    if (json_.size() == begin || json_[begin] == '{' || json_[begin] == '[') fail("a key must be a string");
    const std::string_view written = events_.scalar();
    if (written.starts_with(kNoBreakSpace) && events_.atBareScalar()) fail(std::string(kNoBreakCause));
    if (json_[begin] != '"') {
      if (const std::string read = json_.substr(begin); !written.empty() && read != written) {
        traces_.changedKeys.push_back(
            {"ChangedKey", concat(here().prefix(), "the key ", written, " is read as ", read, "; put it in quotes")});
      }
      json_.insert(begin, 1, '"');
      json_ += '"';
    }
    json_ += ':';
  }

  // Of several maps the first wins, so it is written last.
  void merge(std::size_t depth, bool& first) {
    traces_.hasMergeKeys = true;
    std::vector<std::string> maps;
    const auto takeMap = [&] {
      const std::size_t begin = json_.size();
      const std::size_t line = line_;
      value(depth + 1);
      maps.push_back(onOneLine(begin));
      json_.resize(begin);
      line_ = line;
      if (!maps.back().starts_with('{')) fail("`<<` takes a map or a list of maps");
    };
    if (next() == YAML_SEQUENCE_START_EVENT) {
      while (next() != YAML_SEQUENCE_END_EVENT) takeMap();
    } else {
      takeMap();
    }
    for (auto map = maps.rbegin(); map != maps.rend(); ++map) {
      if (*map == "{}") continue;
      if (!first) json_ += ',';
      first = false;
      json_.append(*map, 1, map->size() - 2);
    }
  }

  void alias() {
    const std::string name(events_.alias());
    const auto known = anchors_.find(name);
    // Its name is not quoted: it may be a password that starts with a star.
    if (known == anchors_.end())
      fail("an alias has no anchor before it in this document; quote a value that starts with *");
    spend(known->second.size());
    json_ += known->second;
  }

  void spend(std::size_t bytes) {
    if (bytes > aliasBudget_) {
      throw InputError(here(), concat("aliases make the document more than ", kAliasGrowth, " times as large"));
    }
    aliasBudget_ -= bytes;
  }

  std::string onOneLine(std::size_t begin) const {
    std::string text = json_.substr(begin);
    std::erase(text, '\n');
    return text;
  }

  // Starts new lines until the JSON is on the line of the current event.
  void catchUp() {
    for (; line_ < event_.start_mark.line; ++line_) json_ += '\n';
  }

  Origin here() const { return text_.originAt(event_.start_mark.line); }

  [[noreturn]] void fail(const std::string& cause) const { throw yamlErrorAt(text_, event_.start_mark.line, cause); }

  const YamlText text_;
  YamlEvents events_;
  const yaml_event_t& event_ = events_.current();
  std::string& json_;
  std::size_t aliasBudget_;
  std::unordered_map<std::string, std::string> anchors_;  // the JSON of each
  std::size_t line_ = 0;                                  // that the JSON has reached
  YamlTraces traces_;
};

}  // namespace

YamlTraces transcode(std::string_view yaml, Origin start, std::string& json) {
  json.clear();
  return yaml.empty() ? YamlTraces() : Transcoder(yaml, start, json).run();
}

}  // namespace ksched::doc
