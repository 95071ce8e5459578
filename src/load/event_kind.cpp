#include "api/event.h"
#include "load/kind_of.h"

namespace ksched::load {

Fields<api::Event::Reference> fieldsOf(Of<api::Event::Reference>) {
  using T = api::Event::Reference;
  return {{"kind", &T::kind}, {"namespace", &T::ns}, {"name", &T::name}, {"uid", &T::uid}};
}

Fields<api::Event> fieldsOf(Of<api::Event>) {
  using T = api::Event;
  return Fields<T>{
      {"involvedObject", &T::involvedObject},
      Field<T>("regarding", &T::involvedObject).alias(),
      {"reason", &T::reason},
      {"message", &T::message},
      Field<T>("note", &T::message).alias(),
      {"eventTime", &T::eventTime},
      {"lastTimestamp", &T::lastTimestamp},
      Field<T>("deprecatedLastTimestamp", &T::lastTimestamp).alias(),
      {"series.lastObservedTime", &T::lastObservedTime},
  }
      .afterRead([](Decoder& /*from*/, T& event) {
        if (!event.isFailedScheduling()) event.message = std::string();
      });
}

Kinds eventKinds() {
  return {
kindOf<api::Event>({.otherGroups = {"events.k8s.io"}, .ifMalformed = IfMalformed::Warn, .fieldSelector = "reason=FailedScheduling"})
  };
}

}  // namespace ksched::load
