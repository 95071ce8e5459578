#pragma once

#include <cstdint>

namespace ksched::release {

// What differs between releases or feature gates. behaviour.cpp says where each holds.
enum class Behaviour : std::uint8_t {
  // The cycle
  MissingNarrowedNodeIsIgnored,
  NarrowedOutNodesAreUnresolvable,
  NarrowingPluginIsBlamed,
  NarrowedOutNodesAreInMessage,
  EmptyNarrowingIsUnresolvable,
  GatedPodsHoldNominations,
  SimilarPodsAreBatched,

  // Requests
  SidecarsAllowed,
  SidecarsRejectedInPreFilter,
  SidecarsAddToScoredUsage,
  SidecarHostPortsCount,
  PodLevelResources,
  PodLevelDefaultsFollowLimitRange,
  FitScoreCountsPodLevel,
  ResizeStatusCounts,
  ResizeReadsAllocatedResources,
  ResizeReadsStatusRequests,
  ResizeReadsSidecars,
  ResizeInfeasibleIsCondition,
  PodLevelResize,
  ResizeComparesPodTotals,
  QuantitiesSaturate,

  // Filters
  TaintHiddenInMessage,
  TolerationsCompareNumbers,
  LargerThanNodeIsUnresolvable,
  NamespaceSelectorSeesNoLabels,
  SpreadHonoursInclusionPolicies,
  SpreadHonoursMinDomains,
  SpreadMergesMatchLabelKeys,
  EmptySpreadSelectorCountsAll,
  BindMountOptionsNeedFeature,

  // Scores
  BalancedSkipsBestEffort,
  BalancedScoresImprovement,
  InitContainerImagesScore,
  ImageVolumesScore,
  ImageVolumesRaiseThreshold,

  // Preemption
  VictimsSortedByImportance,
  PreemptionReportsSuccess,
  VictimStopsAtFirstBrokenBudget,
  EmptyBudgetSelectorMatchesAll,

  // Volumes
  LocalVolumesNarrowNodes,
  VolumeAffinityNamesPersistentVolume,
  SinglePodAccessReworded,
  VolumeAttachmentsCount,
  AllocatableLimitsCsiVolumes,
  MissingCsiDriverBlocks,
  VolumeCapacityScores,
  ProvisionedCapacityScores,
  VolumeAttributesClassMustMatch,

  // Devices
  DevicesAllocated,
  DeviceApiIsPrerelease,
  DeviceAdminAccess,
  DeviceAlternatives,
  DeviceTaints,
  DeviceTaintRules,
  DeviceTaintRuleNeedsSelector,
  PartitionableDevices,
  ConsumableCapacity,
  CapacityIsRecheckedByPosition,
  CapacityNamesMayOmitDriver,
  SharedDevicesDrawCountersOnce,
  SharedDevicesHoldCounters,
  EmptySharesDrawCountersOnce,
  SharedDevicesNeverExclusive,
  DeviceSearchLeaks,
  AllDevicesCrashesOnCounters,
  DeviceCountersMiscountAcrossDrivers,
  CounterSlicesReachEveryNode,
  FractionalCapacitySteps,
  SelectorErrorsNameDevice,
  DistinctAttributeComparesValues,
  DistinctAttributeSeesEveryDevice,
  DeviceBindingConditions,
  DevicesBackExtendedResources,
  DeviceClassesImplyResources,
  ZeroAllocatableDefersToDevices,
  InitContainersReuseDevices,
  DeviceResourcesScore,
  DevicePoolsSpanNodes,
  FlawedDevicePoolsAreSkipped,
  IncompletePoolOnlyRejectsNode,
  DeviceSearchTriesEveryOrder,
  DeviceSearchTimeoutIsError,
  AllDevicesWorksAsAlternative,
  AllocatedClaimsScore,
  ClaimOwnerMessageCapitalized,
  IdleDevicePostFilterIsSilent,

  // Gangs
  PodsJoinWorkloads,
  PodGroupCycle,
  PodGroupIsQueueEntry,
  PodGroupIsBeta,  // and its minCount can be changed
  PodGroupPreemptionUnmodelled,
  LoneMemberRanksAsPod,
  GroupPreemptionClearsNominations,
  PodGroupMessagesReworded,

  // The queue
  QueueingHints,
  PopsFromBackoffQueue,
  ErrorsBackOffSeparately,
  FlushRetriesGatedPods,
  GatedPodsHearOnlyTheirGate,
  PreemptedWaiterBacksOff,
  NodeUpdateSendsEveryEvent,
  NodeDeleteIsEvent,
  NodeAddImpliesTaint,
  UnregisteredEventsAreDropped,
  PodUpdatesAreSplit,
  EventsAreFineGrained,
  DroppedNominationIsPodDelete,
  PendingPodAddIsEvent,
  ImmediateClassAddIsEvent,
  CordonAndNodeAffinityHaveHints,
  CordonAndNodeAffinityHintsSeeOldNode,
  CordonRegistersEveryUpdate,
  FitAndSpreadHaveHints,
  FitAndSpreadHintsSeeOldNode,
  FitRegistersDeviceClasses,
  RemainingFiltersHaveHints,
  PodAffinityHintSeesOldNode,
  PodAffinityHintSeesBothPods,
  PodAffinityHintTestsAnyTerm,
  PlacementHintsCountNominatedPods,
  VolumeLimitsRegisterClaims,
  VolumeLimitsRegisterCsiNodeUpdates,

  // Admission
  AdmissionMergesAffinityKeys,
  AdmissionMergesSpreadKeys,
  AdmissionChecksNodeAffinityValues,
  PodClaimsHaveSource,
  StatefulSetsRecreate,

  // Configuration
  InTreeLimitPluginsExist,
  ConfigRefusesInTreeLimitPlugins,
  FeatureAndGangPluginsExist,
  VolumeBindingHasPreScore,
  PreemptionHasPreEnqueue,
  DevicePluginHasPreScore,
  DevicePluginHasScore,
  SimpleFiltersHavePreFilter,
  ConfigHasDeviceArgs,
  ConfigAllowsFilterTimeout,
  ConfigHasBindingTimeout,
  ConfigHasPlacementPoints,
  ConfigHasPodGroupPostFilter,
  ConfigHasPlacementFeasible,
  ConfigRatioMatchesStrategy,
  ConfigNamesStorageCapacityScoring,
  FieldErrorsReworded,

  Count,  // no behaviour: how many there are
};

}  // namespace ksched::release
