#include "load/pod_capacity.h"

#include "api/vpod.h"
#include "base/text.h"
#include "load/read_object.h"

namespace ksched::load {
namespace {

// Leaves the cursor where it was.
template <class Visit>
void peekItems(doc::Reader& in, std::initializer_list<std::string_view> path, const Visit& visit) {
  const doc::Reader::Mark start = in.mark();
  bool found = true;
  for (const std::string_view key : path) found = found && in.seek(key);
  if (found && in.type() == doc::Type::Array) in.items(visit);
  in.rewind(start);
}

}  // namespace

void notePodCapacity(doc::Reader& in, api::Deployment& deployment) {
  peekItems(in, {"template", "spec", "containers"}, [&] {
    peekItems(in, {"env"}, [&] {
      if (peekString(in, "name") != "POD_CAPACITY") return;
      const std::string_view value = peekString(in, "value");
      if (!parseInteger(value)) return;
      deployment.metadata.annotations.edit()[Symbol(api::kPodCapacityAnnotation)] = Symbol(value);
    });
  });
}

}  // namespace ksched::load
