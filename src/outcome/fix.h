#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/object.h"
#include "base/symbol.h"
#include "doc/writer.h"

namespace ksched::outcome {

// An object before and after a fix; one of the two is null for a creation or a deletion.
struct ObjectChange {
  api::ObjectPtr before;
  api::ObjectPtr after;
};

struct Fix {
  std::string summary;
  std::string result;                 // "3 of 3 run"
  std::vector<std::string> cautions;  // sentences to read before the commands are run
  std::vector<std::string> commands;
  std::vector<std::string> fileEdits;  // "app.yaml:12: set spec.replicas to 3", where a manifest is to change
  std::vector<std::string> inspect;    // commands that only show what someone has to mend
  Symbol node;
  std::vector<api::NamespacedName> contestedBy;
  std::vector<api::NamespacedName> disrupts;
  std::vector<ObjectChange> edits;
};

// Each writes a member of an open object, unless the list is empty.
void writeFixes(doc::Writer& out, const std::vector<Fix>& fixes);
void writeKeys(doc::Writer& out, std::string_view name, const std::vector<api::NamespacedName>& keys);

}  // namespace ksched::outcome
