#pragma once

#include <optional>
#include <vector>

#include "api/object.h"
#include "api/resource_list.h"
#include "api/selector.h"

namespace ksched::api {

// The spec of a PersistentVolumeClaim, or of a template for one.
struct VolumeClaimSpec {
  struct Resources {
    ResourceList requests;
    bool operator==(const Resources&) const = default;
  };

  std::vector<Symbol> accessModes;
  std::optional<LabelSelector> selector;
  Resources resources;
  Symbol volumeName;
  std::optional<Symbol> storageClassName;
  Symbol volumeMode;
  Symbol volumeAttributesClassName;

  bool operator==(const VolumeClaimSpec&) const = default;
};

struct VolumeClaimTemplate {
  ObjectMeta metadata;
  VolumeClaimSpec spec;

  bool operator==(const VolumeClaimTemplate&) const = default;
};

// The in-tree source of a pod's volume or of a PersistentVolume.
struct Disk {
  enum class Type : std::uint8_t {
    AwsElasticBlockStore,  // id: volumeID
    GcePersistentDisk,     // pdName
    AzureDisk,             // diskURI
    AzureFile,             // shareName
    Cinder,                // volumeID
    PortworxVolume,        // volumeID
    VsphereVolume,         // volumePath
    Iscsi,                 // iqn
    Rbd,                   // image
  };

  Type type = Type::AwsElasticBlockStore;
  Symbol id;
  bool readOnly = false;
  Symbol pool;                   // Rbd
  std::vector<Symbol> monitors;  // Rbd

  bool operator==(const Disk&) const = default;
};

// A volume of a pod. At most one source is set; none for those that scheduling ignores, such as a configMap.
struct Volume {
  Symbol name;
  Symbol claimName;                       // persistentVolumeClaim.claimName
  Shared<VolumeClaimTemplate> ephemeral;  // ephemeral.volumeClaimTemplate
  Symbol csiDriver;                       // csi.driver
  Symbol imageReference;                  // image.reference
  Shared<Disk> disk;
  bool emptyDir = false;
  bool hostPath = false;

  bool operator==(const Volume&) const = default;
};

}  // namespace ksched::api
