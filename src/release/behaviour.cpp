#include "release/behaviour.h"

#include "release/rule.h"

namespace ksched::release {

const std::vector<BehaviourRow>& behaviourRows() {
  using enum Behaviour;
  static const Rule fixesOfNovember2024 = backportedTo("1.29.11") | backportedTo("1.30.7") | since("1.31.3");
  static const std::vector<BehaviourRow> rows{
      // The cycle
      {MissingNarrowedNodeIsIgnored, since("1.29.5")},
      {NarrowedOutNodesAreUnresolvable, since("1.29.5")},
      {NarrowingPluginIsBlamed, since("1.31")},
      {NarrowedOutNodesAreInMessage, since("1.32")},
      {EmptyNarrowingIsUnresolvable, since("1.30")},
      {GatedPodsHoldNominations, since("1.37")},
      {SimilarPodsAreBatched, gate("OpportunisticBatching")},

      // Requests
      {SidecarsAllowed, gate("SidecarContainers")},
      {SidecarsRejectedInPreFilter, since("1.30")},
      {SidecarsAddToScoredUsage, since("1.32")},
      {SidecarHostPortsCount, since("1.34")},
      {PodLevelResources, gate("PodLevelResources")},
      {PodLevelDefaultsFollowLimitRange, gate("PodLevelResourcesFixDefaulting")},
      {FitScoreCountsPodLevel, since("1.38")},
      {ResizeStatusCounts, gate("InPlacePodVerticalScaling")},
      {ResizeReadsAllocatedResources, !only("1.32")},
      {ResizeReadsStatusRequests, since("1.32")},
      {ResizeReadsSidecars, since("1.33")},
      {ResizeInfeasibleIsCondition, since("1.33")},
      {PodLevelResize, gate("InPlacePodLevelResourcesVerticalScaling")},
      {ResizeComparesPodTotals, since("1.37")},
      {QuantitiesSaturate, since("1.38")},

      // Filters
      {TaintHiddenInMessage, since("1.34.2")},
      {TolerationsCompareNumbers, gate("TaintTolerationComparisonOperators")},
      {LargerThanNodeIsUnresolvable, since("1.34")},
      {NamespaceSelectorSeesNoLabels, since("1.34") & before("1.37")},
      {SpreadHonoursInclusionPolicies, gate("NodeInclusionPolicyInPodTopologySpread")},
      {SpreadHonoursMinDomains, gate("MinDomainsInPodTopologySpread")},
      {SpreadMergesMatchLabelKeys, gate("MatchLabelKeysInPodTopologySpread")},
      {EmptySpreadSelectorCountsAll, since("1.38")},
      {BindMountOptionsNeedFeature, since("1.37")},

      // Scores
      {BalancedSkipsBestEffort, since("1.33")},
      {BalancedScoresImprovement, since("1.36")},
      {InitContainerImagesScore, since("1.30")},
      {ImageVolumesScore, since("1.36")},
      {ImageVolumesRaiseThreshold, since("1.37")},

      // Preemption
      {VictimsSortedByImportance, fixesOfNovember2024},
      {PreemptionReportsSuccess, since("1.37")},
      {VictimStopsAtFirstBrokenBudget, since("1.37")},
      {EmptyBudgetSelectorMatchesAll, since("1.38")},

      // Volumes
      {LocalVolumesNarrowNodes, !fixesOfNovember2024},
      {VolumeAffinityNamesPersistentVolume, since("1.33")},
      {SinglePodAccessReworded, since("1.34")},
      {VolumeAttachmentsCount, since("1.32")},
      {AllocatableLimitsCsiVolumes, before("1.32")},
      {MissingCsiDriverBlocks, gate("VolumeLimitScaling")},
      {VolumeCapacityScores, gate("VolumeCapacityPriority") | gate("StorageCapacityScoring")},
      {ProvisionedCapacityScores, gate("StorageCapacityScoring")},
      {VolumeAttributesClassMustMatch, since("1.31") & gate("VolumeAttributesClass")},

      // Devices
      {DevicesAllocated, gate("DynamicResourceAllocation")},
      {DeviceApiIsPrerelease, before("1.34")},
      {DeviceAdminAccess, only("1.31") | (since("1.32") & gate("DRAAdminAccess"))},
      {DeviceAlternatives, since("1.33") & gate("DRAPrioritizedList")},
      {DeviceTaints, since("1.33") & gate("DRADeviceTaints")},
      {DeviceTaintRules,
       (since("1.33") & before("1.35") & gate("DRADeviceTaints")) | (since("1.35") & gate("DRADeviceTaintRules"))},
      {DeviceTaintRuleNeedsSelector, since("1.37.1")},
      {PartitionableDevices, since("1.33") & gate("DRAPartitionableDevices")},
      {ConsumableCapacity, since("1.34") & gate("DRAConsumableCapacity")},
      {CapacityIsRecheckedByPosition, only("1.34") & gate("DRAConsumableCapacity")},
      {CapacityNamesMayOmitDriver, since("1.38")},
      {SharedDevicesDrawCountersOnce, since("1.35")},
      {SharedDevicesHoldCounters, since("1.36.2")},
      {EmptySharesDrawCountersOnce, since("1.37")},
      {SharedDevicesNeverExclusive, since("1.38")},
      {DeviceSearchLeaks, before("1.36.3")},
      {AllDevicesCrashesOnCounters, since("1.35") & before("1.36.2") & !backportedTo("1.35.6")},
      {DeviceCountersMiscountAcrossDrivers, since("1.35") & before("1.37")},
      {CounterSlicesReachEveryNode, since("1.35") & before("1.37")},
      {FractionalCapacitySteps, since("1.37") & gate("DRAFractionalCapacityRange")},
      {SelectorErrorsNameDevice, since("1.37")},
      {DistinctAttributeComparesValues, since("1.35")},
      {DistinctAttributeSeesEveryDevice, since("1.37")},
      {DeviceBindingConditions,
       since("1.34") & gate("DRADeviceBindingConditions") & gate("DRAResourceClaimDeviceStatus")},
      {DevicesBackExtendedResources, since("1.34") & gate("DRAExtendedResource")},
      {DeviceClassesImplyResources, since("1.35")},
      {ZeroAllocatableDefersToDevices, since("1.35")},
      {InitContainersReuseDevices, since("1.35")},
      {DeviceResourcesScore, since("1.35") & gate("DRAExtendedResource")},
      {DevicePoolsSpanNodes, since("1.35")},
      {FlawedDevicePoolsAreSkipped, since("1.35")},
      {IncompletePoolOnlyRejectsNode, since("1.38")},
      {DeviceSearchTriesEveryOrder, before("1.36")},
      {DeviceSearchTimeoutIsError, since("1.36")},
      {AllDevicesWorksAsAlternative, since("1.36")},
      {AllocatedClaimsScore, backportedTo("1.35.6") | since("1.36.2")},
      {ClaimOwnerMessageCapitalized, since("1.36")},
      {IdleDevicePostFilterIsSilent, since("1.37")},

      // Gangs
      {PodsJoinWorkloads, only("1.35") & gate("GenericWorkload")},
      {PodGroupCycle, since("1.36") & gate("GenericWorkload")},
      {PodGroupIsQueueEntry, since("1.37") & gate("GenericWorkload")},
      {PodGroupIsBeta, since("1.37")},
      {PodGroupPreemptionUnmodelled, only("1.36") & gate("WorkloadAwarePreemption")},
      {LoneMemberRanksAsPod, since("1.38") & gate("GenericWorkload")},
      {GroupPreemptionClearsNominations, since("1.38") & gate("GenericWorkload")},
      {PodGroupMessagesReworded, since("1.38") & gate("GenericWorkload")},

      // The queue
      {QueueingHints, gate("SchedulerQueueingHints")},
      {PopsFromBackoffQueue, gate("SchedulerPopFromBackoffQ")},
      {ErrorsBackOffSeparately, since("1.34")},
      {FlushRetriesGatedPods, before("1.34") | since("1.36.4")},
      {GatedPodsHearOnlyTheirGate, since("1.34")},
      {PreemptedWaiterBacksOff, since("1.36")},
      {NodeUpdateSendsEveryEvent, since("1.30")},
      {NodeDeleteIsEvent, since("1.32")},
      {NodeAddImpliesTaint, since("1.30")},
      {UnregisteredEventsAreDropped, since("1.30")},
      {PodUpdatesAreSplit, since("1.31")},
      {EventsAreFineGrained, since("1.32")},
      {DroppedNominationIsPodDelete, since("1.33")},
      {PendingPodAddIsEvent, gate("GangScheduling") | (since("1.37") & gate("GenericWorkload"))},
      {ImmediateClassAddIsEvent, since("1.32") & gate("SchedulerQueueingHints")},
      {CordonAndNodeAffinityHaveHints, only("1.29.0") | since("1.30")},
      {CordonAndNodeAffinityHintsSeeOldNode, only("1.29.0") | since("1.32")},
      {CordonRegistersEveryUpdate, since("1.30")},
      {FitAndSpreadHaveHints, since("1.30")},
      {FitAndSpreadHintsSeeOldNode, since("1.32")},
      {FitRegistersDeviceClasses, since("1.35") & gate("DRAExtendedResource")},
      {RemainingFiltersHaveHints, since("1.31")},
      {PodAffinityHintSeesOldNode, since("1.33")},
      {PodAffinityHintSeesBothPods, since("1.36")},
      {PodAffinityHintTestsAnyTerm, since("1.37")},
      {PlacementHintsCountNominatedPods, since("1.36")},
      {VolumeLimitsRegisterClaims, since("1.30")},
      {VolumeLimitsRegisterCsiNodeUpdates, since("1.33")},

      // Admission
      {AdmissionMergesAffinityKeys, gate("MatchLabelKeysInPodAffinity")},
      {AdmissionMergesSpreadKeys,
       gate("MatchLabelKeysInPodTopologySpread") & gate("MatchLabelKeysInPodTopologySpreadSelectorMerge")},
      {AdmissionChecksNodeAffinityValues, since("1.33")},
      {PodClaimsHaveSource, before("1.31")},
      {StatefulSetsRecreate, gate("StatefulSetRecreateStrategy")},

      // Configuration
      {InTreeLimitPluginsExist, before("1.32")},
      {ConfigRefusesInTreeLimitPlugins, since("1.31")},
      {FeatureAndGangPluginsExist, since("1.35")},
      {VolumeBindingHasPreScore, since("1.30")},
      {PreemptionHasPreEnqueue, since("1.32")},
      {DevicePluginHasPreScore, before("1.32")},
      {DevicePluginHasScore, since("1.35")},
      {SimpleFiltersHavePreFilter, since("1.37")},
      {ConfigHasDeviceArgs, since("1.34")},
      {ConfigAllowsFilterTimeout, since("1.34") & gate("DRASchedulerFilterTimeout")},
      {ConfigHasBindingTimeout, since("1.35")},
      {ConfigHasPlacementPoints, since("1.36")},
      {ConfigHasPodGroupPostFilter, since("1.37")},
      {ConfigHasPlacementFeasible, since("1.38")},
      {ConfigRatioMatchesStrategy, since("1.36")},
      {ConfigNamesStorageCapacityScoring, since("1.33")},
      {FieldErrorsReworded, since("1.34")},
  };
  return rows;
}

}  // namespace ksched::release
