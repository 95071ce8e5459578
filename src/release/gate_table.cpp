#include "release/gate_table.h"

namespace ksched::release {

const std::vector<GateChange>& gateChanges() {
  static const std::vector<GateChange> changes{
      {29, GateStage::Alpha,
       "CPUManagerPolicyAlphaOptions CRDValidationRatcheting CSIVolumeHealth CloudControllerManagerWebhook "
       "ClusterTrustBundle ClusterTrustBundleProjection ConsistentListFromCache ContainerCheckpoint ContextualLogging "
       "CrossNamespaceVolumeDataSource CustomCPUCFSQuotaPeriod DisableNodeKubeProxyVersion DynamicResourceAllocation "
       "EventedPLEG HPAScaleToZero HonorPVReclaimPolicy ImageMaximumGCAge InPlacePodVerticalScaling "
       "InTreePluginAWSUnregister InTreePluginAzureDiskUnregister InTreePluginAzureFileUnregister "
       "InTreePluginGCEUnregister InTreePluginOpenStackUnregister InTreePluginPortworxUnregister "
       "InTreePluginvSphereUnregister KubeProxyDrainingTerminatingNodes KubeletCgroupDriverFromCRI "
       "KubeletInUserNamespace KubeletPodResourcesDynamicResources KubeletPodResourcesGet KubeletSeparateDiskGC "
       "LoadBalancerIPMode LocalStorageCapacityIsolationFSQuotaMonitoring LoggingAlphaOptions "
       "MatchLabelKeysInPodAffinity MaxUnavailableStatefulSet MemoryQoS MultiCIDRServiceAllocator NFTablesProxyMode "
       "NodeLogQuery PodAndContainerStatsFromCRI PodLifecycleSleepAction ProcMountType QOSReserved "
       "RecoverVolumeExpansionFailure RuntimeClassInImageCriApi SecurityContextDeny ServiceAccountTokenJTI "
       "ServiceAccountTokenNodeBinding ServiceAccountTokenNodeBindingValidation ServiceAccountTokenPodNodeInfo "
       "StorageVersionAPI StructuredAuthenticationConfiguration StructuredAuthorizationConfiguration "
       "TopologyManagerPolicyAlphaOptions TranslateStreamCloseWebsocketRequests UnknownVersionInteroperabilityProxy "
       "UserNamespacesPodSecurityStandards UserNamespacesSupport VolumeAttributesClass VolumeCapacityPriority "
       "WatchList WinDSR"},
      {29, GateStage::BetaOff,
       "CSIMigrationPortworx NodeSwap SchedulerQueueingHints ValidatingAdmissionPolicy "
       "WatchFromStorageWithoutResourceVersion ZeroLimitedNominalConcurrencyShares"},
      {29, GateStage::BetaOn,
       "APIResponseCompression APIServerIdentity APIServerTracing AdmissionWebhookMatchConditions "
       "AggregatedDiscoveryEndpoint AnyVolumeDataSource AppArmor CPUManagerPolicyBetaOptions CPUManagerPolicyOptions "
       "CloudDualStackNodeIPs ComponentSLIs CronJobsScheduledAnnotation DevicePluginCDIDevices DisableCloudProviders "
       "DisableKubeletCloudCredentialProviders ElasticIndexedJob GracefulNodeShutdown "
       "GracefulNodeShutdownBasedOnPodPriority HPAContainerMetrics JobBackoffLimitPerIndex JobPodFailurePolicy "
       "JobPodReplacementPolicy KubeletTracing LegacyServiceAccountTokenCleanUp LogarithmicScaleDown "
       "LoggingBetaOptions MatchLabelKeysInPodTopologySpread MemoryManager MinDomainsInPodTopologySpread "
       "NewVolumeManagerReconstruction NodeInclusionPolicyInPodTopologySpread OpenAPIEnums "
       "PDBUnhealthyPodEvictionPolicy PersistentVolumeLastPhaseTransitionTime PodDeletionCost PodDisruptionConditions "
       "PodHostIPs PodIndexLabel PodReadyToStartContainersCondition PodSchedulingReadiness "
       "RotateKubeletServerCertificate SELinuxMountReadWriteOncePod SeparateCacheWatchRPC "
       "SeparateTaintEvictionController SidecarContainers SizeMemoryBackedVolumes StableLoadBalancerNodeSet "
       "StatefulSetAutoDeletePVC StatefulSetStartOrdinal StorageVersionHash TopologyAwareHints "
       "TopologyManagerPolicyBetaOptions TopologyManagerPolicyOptions UnauthenticatedHTTP2DOSMitigation WinOverlay"},
      {29, GateStage::Off,
       "AllowServiceLBStatusOnNonLB CSIMigrationRBD DefaultHostNetworkHostPortsInPodTemplates "
       "InTreePluginRBDUnregister KMSv1"},
      {29, GateStage::On, "ConsistentHTTPGetHandlers ExecProbeTimeout SkipReadOnlyValidationGCE WindowsHostNetwork"},
      {29, GateStage::LockedOff, "ExperimentalHostUserNamespaceDefaulting"},
      {29, GateStage::LockedOn,
       "APIListChunking APIPriorityAndFairness APISelfSubjectReview CPUManager CSIMigrationAzureFile "
       "CSINodeExpandSecret CustomResourceValidationExpressions EfficientWatchResumption ExpandedDNSConfig "
       "IPTablesOwnershipCleanup JobReadyPods KMSv2 KMSv2KDF KubeletPodResources KubeletPodResourcesGetAllocatable "
       "LegacyServiceAccountTokenTracking MinimizeIPTablesRestore NodeOutOfServiceVolumeDetach "
       "ProxyTerminatingEndpoints ReadWriteOncePod RemainingItemCount RemoveSelfLink ServerSideApply "
       "ServerSideFieldValidation ServiceNodePortStaticSubrange WatchBookmark"},
      {30, GateStage::Alpha,
       "APIServingWithRoutine CustomResourceFieldSelectors InformerResourceVersion JobManagedBy JobSuccessPolicy "
       "MutatingAdmissionPolicy PortForwardWebsockets RecursiveReadOnlyMounts RelaxedEnvironmentVariableValidation "
       "RetryGenerateName SELinuxMount ServiceTrafficDistribution StorageVersionMigrator"},
      {30, GateStage::BetaOff,
       "NodeLogQuery StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks UserNamespacesSupport "
       "WatchListClient"},
      {30, GateStage::BetaOn,
       "AppArmorFields CRDValidationRatcheting ContainerCheckpoint ContextualLogging ImageMaximumGCAge "
       "KubeProxyDrainingTerminatingNodes LoadBalancerIPMode NodeSwap PodLifecycleSleepAction ServiceAccountTokenJTI "
       "ServiceAccountTokenNodeBindingValidation ServiceAccountTokenPodNodeInfo StorageNamespaceIndex "
       "StructuredAuthenticationConfiguration StructuredAuthorizationConfiguration "
       "TranslateStreamCloseWebsocketRequests"},
      {30, GateStage::LockedOn,
       "AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint CloudDualStackNodeIPs ConsistentHTTPGetHandlers "
       "HPAContainerMetrics LegacyServiceAccountTokenCleanUp MinDomainsInPodTopologySpread "
       "NewVolumeManagerReconstruction PodHostIPs PodSchedulingReadiness StableLoadBalancerNodeSet "
       "ValidatingAdmissionPolicy ZeroLimitedNominalConcurrencyShares"},
      {30, GateStage::Removed,
       "APISelfSubjectReview CSIMigrationAzureFile ExpandedDNSConfig ExperimentalHostUserNamespaceDefaulting "
       "IPTablesOwnershipCleanup KubeletPodResources KubeletPodResourcesGetAllocatable "
       "LegacyServiceAccountTokenTracking MinimizeIPTablesRestore ProxyTerminatingEndpoints RemoveSelfLink "
       "SecurityContextDeny"},
      {31, GateStage::Alpha,
       "AnonymousAuthConfigurableEndpoints AuthorizeNodeWithSelectors AuthorizeWithSelectors CoordinatedLeaderElection "
       "DRAControlPlaneController DisableAllocatorDualWrite ImageVolume ResourceHealthStatus SupplementalGroupsPolicy"},
      {31, GateStage::BetaOff,
       "ConcurrentWatchObjectDecode LocalStorageCapacityIsolationFSQuotaMonitoring MultiCIDRServiceAllocator "
       "OrderedNamespaceDeletion ProcMountType VolumeAttributesClass WatchCacheInitializationPostStartHook"},
      {31, GateStage::BetaOn,
       "CSIMigrationPortworx ConsistentListFromCache CustomResourceFieldSelectors HonorPVReclaimPolicy "
       "JobSuccessPolicy KubeletCgroupDriverFromCRI KubeletSeparateDiskGC MatchLabelKeysInPodAffinity "
       "NFTablesProxyMode PortForwardWebsockets RecursiveReadOnlyMounts ReloadKubeletServerCertificateFile "
       "ResilientWatchCacheInitialization RetryGenerateName ServiceAccountTokenNodeBinding ServiceTrafficDistribution"},
      {31, GateStage::Off,
       "AllowDNSOnlyNodeCSR AllowInsecureKubeletCertificateSigningRequests DisableNodeKubeProxyVersion"},
      {31, GateStage::LockedOn,
       "AppArmor AppArmorFields DevicePluginCDIDevices DisableCloudProviders DisableKubeletCloudCredentialProviders "
       "ElasticIndexedJob JobPodFailurePolicy KubeProxyDrainingTerminatingNodes LogarithmicScaleDown "
       "PDBUnhealthyPodEvictionPolicy PersistentVolumeLastPhaseTransitionTime PodDisruptionConditions "
       "StatefulSetStartOrdinal"},
      {31, GateStage::Removed,
       "APIPriorityAndFairness CSIMigrationRBD CSINodeExpandSecret ConsistentHTTPGetHandlers "
       "CustomResourceValidationExpressions DefaultHostNetworkHostPortsInPodTemplates InTreePluginAWSUnregister "
       "InTreePluginAzureDiskUnregister InTreePluginAzureFileUnregister InTreePluginGCEUnregister "
       "InTreePluginOpenStackUnregister InTreePluginRBDUnregister InTreePluginvSphereUnregister JobReadyPods "
       "ReadWriteOncePod ServiceNodePortStaticSubrange SkipReadOnlyValidationGCE"},
      {32, GateStage::Alpha,
       "AllowUnsafeMalformedObjectDeletion CBORServingAndStorage ClientsAllowCBOR ClientsPreferCBOR ComponentFlagz "
       "ComponentStatusz DRAAdminAccess DRAResourceClaimDeviceStatus ExternalServiceAccountTokenSigner "
       "InPlacePodVerticalScalingAllocatedStatus InPlacePodVerticalScalingExclusiveCPUs KubeletCrashLoopBackOffMax "
       "KubeletFineGrainedAuthz PodLevelResources PodLifecycleSleepActionAllowZero PodLogsQuerySplitStreams "
       "RelaxedDNSSearchValidation RemoteRequestHeaderUID SELinuxChangePolicy SchedulerAsyncPreemption "
       "WindowsCPUAndMemoryAffinity WindowsGracefulNodeShutdown"},
      {32, GateStage::BetaOff, "DynamicResourceAllocation ServiceAccountNodeAudienceRestriction"},
      {32, GateStage::BetaOn,
       "AnonymousAuthConfigurableEndpoints AuthorizeNodeWithSelectors AuthorizeWithSelectors BtreeWatchCache "
       "JobManagedBy RecoverVolumeExpansionFailure RelaxedEnvironmentVariableValidation SchedulerQueueingHints "
       "SystemdWatchdog WatchList"},
      {32, GateStage::Off, "AllowOverwriteTerminationGracePeriodSeconds KubeletRegistrationGetOnExistsOnly"},
      {32, GateStage::On, "TopologyManagerPolicyOptions"},
      {32, GateStage::LockedOff, "AllowServiceLBStatusOnNonLB"},
      {32, GateStage::LockedOn,
       "ComponentSLIs CronJobsScheduledAnnotation CustomResourceFieldSelectors LoadBalancerIPMode MemoryManager "
       "PodIndexLabel RetryGenerateName ServiceAccountTokenJTI ServiceAccountTokenNodeBindingValidation "
       "ServiceAccountTokenPodNodeInfo SizeMemoryBackedVolumes StatefulSetAutoDeletePVC StrictCostEnforcementForVAP "
       "StrictCostEnforcementForWebhooks StructuredAuthorizationConfiguration"},
      {32, GateStage::Removed,
       "CloudDualStackNodeIPs DRAControlPlaneController HPAContainerMetrics KMSv2 KMSv2KDF "
       "LegacyServiceAccountTokenCleanUp MinDomainsInPodTopologySpread NewVolumeManagerReconstruction "
       "NodeOutOfServiceVolumeDetach PodHostIPs ServerSideApply ServerSideFieldValidation StableLoadBalancerNodeSet "
       "ValidatingAdmissionPolicy ZeroLimitedNominalConcurrencyShares"},
      {33, GateStage::Alpha,
       "ContainerStopSignals DRADeviceTaints DRAPartitionableDevices DRAPrioritizedList "
       "DeploymentReplicaSetTerminatingReplicas HPAConfigurableTolerance KubeletEnsureSecretPulledImages KubeletPSI "
       "KubeletServiceAccountTokenForCredentialProviders ListFromCacheSnapshot MutableCSINodeAllocatableCount "
       "PodObservedGenerationTracking PodTopologyLabelsAdmission PreferSameTrafficDistribution "
       "ReduceDefaultCrashLoopBackOffDecay StorageCapacityScoring StrictIPCIDRValidation"},
      {33, GateStage::BetaOff,
       "ClusterTrustBundle ClusterTrustBundleProjection CoordinatedLeaderElection DeclarativeValidationTakeover "
       "DisableAllocatorDualWrite ImageVolume SELinuxMount WatchList"},
      {33, GateStage::BetaOn,
       "AllowParsingUserUIDFromCertAuth DRAResourceClaimDeviceStatus DeclarativeValidation "
       "DisableCPUQuotaWithExclusiveCPUs InOrderInformers InPlacePodVerticalScaling KubeletFineGrainedAuthz "
       "OrderedNamespaceDeletion PodLifecycleSleepActionAllowZero ProcMountType RelaxedDNSSearchValidation "
       "RemoteRequestHeaderUID SELinuxChangePolicy SchedulerAsyncPreemption SchedulerPopFromBackoffQ "
       "ServiceAccountNodeAudienceRestriction StreamingCollectionEncodingToJSON StreamingCollectionEncodingToProtobuf "
       "SupplementalGroupsPolicy UserNamespacesSupport WinDSR"},
      {33, GateStage::Off,
       "GitRepoVolumeDriver InPlacePodVerticalScalingAllocatedStatus LegacySidecarContainers SeparateCacheWatchRPC "
       "WindowsHostNetwork"},
      {33, GateStage::On,
       "AggregatedDiscoveryRemoveBetaType DisableNodeKubeProxyVersion MultiCIDRServiceAllocator StorageNamespaceIndex"},
      {33, GateStage::LockedOff, "WatchFromStorageWithoutResourceVersion"},
      {33, GateStage::LockedOn,
       "AnyVolumeDataSource BtreeWatchCache CPUManagerPolicyOptions CRDValidationRatcheting CSIMigrationPortworx "
       "HonorPVReclaimPolicy JobBackoffLimitPerIndex JobSuccessPolicy MatchLabelKeysInPodAffinity NFTablesProxyMode "
       "NodeInclusionPolicyInPodTopologySpread RecursiveReadOnlyMounts ServiceAccountTokenNodeBinding "
       "ServiceTrafficDistribution SidecarContainers TopologyAwareHints"},
      {33, GateStage::Removed,
       "APIListChunking AdmissionWebhookMatchConditions AggregatedDiscoveryEndpoint AppArmor AppArmorFields CPUManager "
       "DisableCloudProviders DisableKubeletCloudCredentialProviders EfficientWatchResumption JobPodFailurePolicy "
       "KubeProxyDrainingTerminatingNodes PDBUnhealthyPodEvictionPolicy PersistentVolumeLastPhaseTransitionTime "
       "RemainingItemCount VolumeCapacityPriority WatchBookmark"},
      {34, GateStage::Alpha,
       "ClearingNominatedNodeNameAfterBinding ContainerRestartRules DRAConsumableCapacity DRADeviceBindingConditions "
       "DRAExtendedResource EnvFiles HostnameOverride InPlacePodVerticalScalingExclusiveMemory "
       "NominatedNodeNameForExpectation PodCertificateRequest RelaxedServiceNameValidation"},
      {34, GateStage::BetaOff, "MutableCSINodeAllocatableCount MutatingAdmissionPolicy SchedulerAsyncAPICalls"},
      {34, GateStage::BetaOn,
       "DRAAdminAccess DRAPrioritizedList DRASchedulerFilterTimeout DetectCacheInconsistency "
       "ExternalServiceAccountTokenSigner KubeletPSI KubeletPodResourcesDynamicResources KubeletPodResourcesGet "
       "KubeletServiceAccountTokenForCredentialProviders ListFromCacheSnapshot "
       "MatchLabelKeysInPodTopologySpreadSelectorMerge PodLevelResources PodObservedGenerationTracking "
       "PreferSameTrafficDistribution PreventStaticPodAPIReferences SizeBasedListCostEstimate "
       "StatefulSetSemanticRevisionComparison StructuredAuthenticationConfigurationEgressSelector "
       "TokenRequestServiceAccountUIDValidation WatchList WindowsGracefulNodeShutdown"},
      {34, GateStage::On,
       "DisableAllocatorDualWrite DynamicResourceAllocation KubeletPodResourcesListUseActivePods "
       "VolumeAttributesClass"},
      {34, GateStage::LockedOn,
       "APIServerTracing AnonymousAuthConfigurableEndpoints AuthorizeNodeWithSelectors AuthorizeWithSelectors "
       "ConsistentListFromCache JobPodReplacementPolicy KubeletCgroupDriverFromCRI KubeletTracing "
       "MultiCIDRServiceAllocator NodeSwap OrderedNamespaceDeletion PodLifecycleSleepAction "
       "PodLifecycleSleepActionAllowZero ProbeHostPodSecurityStandards RecoverVolumeExpansionFailure "
       "RelaxedDNSSearchValidation RelaxedEnvironmentVariableValidation ResilientWatchCacheInitialization "
       "SchedulerQueueingHints SeparateTaintEvictionController StreamingCollectionEncodingToJSON "
       "StreamingCollectionEncodingToProtobuf StructuredAuthenticationConfiguration WinDSR WinOverlay"},
      {34, GateStage::Removed,
       "DevicePluginCDIDevices ElasticIndexedJob LegacySidecarContainers PodDisruptionConditions "
       "StatefulSetStartOrdinal"},
      {35, GateStage::Alpha,
       "CloudControllerManagerWatchBasedRoutesReconciliation ConstrainedImpersonation DRADeviceTaintRules "
       "GangScheduling GenericWorkload InPlacePodLevelResourcesVerticalScaling MutablePVNodeAffinity "
       "MutablePodResourcesForSuspendedJobs MutableSchedulingDirectivesForSuspendedJobs NodeDeclaredFeatures "
       "RestartAllContainersOnContainerExits TaintTolerationComparisonOperators UserNamespacesHostNetworkSupport "
       "VolumeLimitScaling"},
      {35, GateStage::BetaOff,
       "CRDObservedGenerationTracking MaxUnavailableStatefulSet PodCertificateRequest StorageVersionMigrator"},
      {35, GateStage::BetaOn,
       "AuthorizePodWebsocketUpgradeCreatePermission CSIServiceAccountTokenSecrets "
       "ClearingNominatedNodeNameAfterBinding ContainerRestartRules DeploymentReplicaSetTerminatingReplicas EnvFiles "
       "HPAConfigurableTolerance HostnameOverride ImageVolume InOrderInformersBatchProcess KubeletCrashLoopBackOffMax "
       "KubeletEnsureSecretPulledImages MutableCSINodeAllocatableCount NominatedNodeNameForExpectation "
       "OpportunisticBatching PodTopologyLabelsAdmission StructuredAuthenticationConfigurationJWKSMetrics "
       "WatchListClient"},
      {35, GateStage::Off, "ChangeContainerStatusOnKubeletRestart"},
      {35, GateStage::On, "InformerResourceVersion"},
      {35, GateStage::LockedOff, "AllowOverwriteTerminationGracePeriodSeconds"},
      {35, GateStage::LockedOn,
       "AggregatedDiscoveryRemoveBetaType DisableAllocatorDualWrite DynamicResourceAllocation ExecProbeTimeout "
       "ImageMaximumGCAge InPlacePodVerticalScaling JobManagedBy PodObservedGenerationTracking "
       "PreferSameTrafficDistribution SupplementalGroupsPolicy SystemdWatchdog"},
      {35, GateStage::Removed,
       "AllowServiceLBStatusOnNonLB ComponentSLIs CronJobsScheduledAnnotation LoadBalancerIPMode PodIndexLabel "
       "ProbeHostPodSecurityStandards SizeMemoryBackedVolumes StatefulSetAutoDeletePVC StrictCostEnforcementForVAP "
       "StrictCostEnforcementForWebhooks UserNamespacesPodSecurityStandards"},
      {36, GateStage::Alpha,
       "CRIListStreaming ControllerManagerReleaseLeaderElectionLockOnExit DRAListTypeAttributes "
       "DRANodeAllocatableResources DRAResourcePoolStatus DRAWorkloadResourceClaims ImageVolumeWithDigest "
       "ManifestBasedAdmissionControlConfig NativeHistograms PersistentVolumeClaimUnusedSinceTime "
       "PodLevelResourceManagers PodsAPI ShardedListAndWatch TopologyAwareWorkloadScheduling WorkloadAwarePreemption "
       "WorkloadWithJob"},
      {36, GateStage::BetaOff, "DRADeviceTaintRules"},
      {36, GateStage::BetaOn,
       "AtomicFIFO CRDObservedGenerationTracking ClientsAllowCARotation ClientsAllowTLSCacheGC ComponentFlagz "
       "ComponentStatusz ConstrainedImpersonation DRAConsumableCapacity DRADeviceBindingConditions DRADeviceTaints "
       "DRAExtendedResource DRAPartitionableDevices DRAResourceClaimGranularStatusAuthorization "
       "DeclarativeValidationBeta ExtendWebSocketsToKubelet InPlacePodLevelResourcesVerticalScaling "
       "InPlacePodVerticalScalingInitContainers MutablePodResourcesForSuspendedJobs "
       "MutableSchedulingDirectivesForSuspendedJobs NodeDeclaredFeatures PLEGOnDemandRelist "
       "RelaxedServiceNameValidation ReloadKubeletClientCAFile ResourceHealthStatus ResourceHealthStatusMessage "
       "RestartAllContainersOnContainerExits StaleControllerConsistencyDaemonSet StaleControllerConsistencyJob "
       "StaleControllerConsistencyReplicaSet StaleControllerConsistencyStatefulSet StrictIPCIDRValidation "
       "UnknownVersionInteroperabilityProxy UnlockWhileProcessingFIFO WatchCacheInitializationPostStartHook"},
      {36, GateStage::Off, "DeclarativeValidationTakeover"},
      {36, GateStage::On,
       "AllowServiceExternalIPs CustomCPUCFSQuotaPeriod DRAPrioritizedList DisableCPUQuotaWithExclusiveCPUs "
       "MutatingAdmissionPolicy ServiceCIDRStatusFieldWiping"},
      {36, GateStage::LockedOff, "GitRepoVolumeDriver SeparateCacheWatchRPC"},
      {36, GateStage::LockedOn,
       "CSIServiceAccountTokenSecrets DRAAdminAccess DeclarativeValidation DisableNodeKubeProxyVersion "
       "ExternalServiceAccountTokenSigner ImageVolume InOrderInformers KubeletFineGrainedAuthz KubeletPSI "
       "KubeletPodResourcesDynamicResources KubeletPodResourcesGet MutableCSINodeAllocatableCount NodeLogQuery "
       "ProcMountType SELinuxChangePolicy SELinuxMountReadWriteOncePod TopologyManagerPolicyOptions "
       "UserNamespacesSupport VolumeAttributesClass"},
      {36, GateStage::Removed,
       "CSIMigrationPortworx HonorPVReclaimPolicy InPlacePodVerticalScalingAllocatedStatus "
       "InTreePluginPortworxUnregister MemoryManager ServiceTrafficDistribution StructuredAuthorizationConfiguration "
       "TopologyAwareHints WatchFromStorageWithoutResourceVersion"},
      {37, GateStage::Alpha,
       "APIServerWebhookAuthenticationToken AtomicWriteVolumeUserFields CompositePodGroup "
       "ConsistentListFromCacheSkipTimeoutFallback DRADerivedAttributes DRADeviceCompatibilityGroups "
       "DRAOptionalNodeOperations DRAPartitionableDevicesType DefaultPodSysctls EmptyDirVolumeMode EvictionRequestAPI "
       "GRPCContainerProbeTLS H2CContainerProbe InPlacePodVerticalScalingMemoryBackedVolumes "
       "InPlacePodVerticalScalingSchedulerPreemption InterPodAffinityHostnameFastPath "
       "KubeProxyNFTablesLocalhostNodePorts KubeletAllocatedPodsEndpoint NodeLifecycleConditions "
       "PodGroupPreemptionPolicy SchedulerPreQueueingHints StatefulSetRecreateStrategy VolumeBindMountOptions"},
      {37, GateStage::BetaOff,
       "DRAWorkloadResourceClaims GenericWorkload PodAndContainerStatsFromCRI PodLevelResourceManagers"},
      {37, GateStage::BetaOn,
       "AllowUnsafeMalformedObjectDeletion ConcurrentWatchObjectDecode DRAFractionalCapacityRange EtcdRangeStream "
       "ExcludeAdmissionWebhookVirtualResources HPAGeneration HPAOptimizedSelectorStore HPAScaleToZero "
       "HugepageAwareEviction KubeletInUserNamespace MaxUnavailableStatefulSet MemoryQoS NFTablesNetlink "
       "NodeControllerLeaseCircuitBreaker PersistentVolumeClaimUnusedSinceTime PodLevelResourcesFixDefaulting "
       "PodLevelResourcesFixKubeletQOSClass PodsAPI StaleControllerConsistencyHPA StorageCapacityScoring "
       "VolumeLimitScaling"},
      {37, GateStage::On,
       "ClusterTrustBundle ClusterTrustBundleProjection DRADeviceTaintRules DRADeviceTaints KubeProxyIPVS "
       "PodCertificateRequest SELinuxMount StorageVersionMigrator"},
      {37, GateStage::LockedOff, "DeclarativeValidationTakeover"},
      {37, GateStage::LockedOn,
       "DRAExtendedResource DRAPrioritizedList DRAResourceClaimDeviceStatus DisableCPUQuotaWithExclusiveCPUs "
       "HPAConfigurableTolerance HostnameOverride InPlacePodVerticalScalingInitContainers NodeDeclaredFeatures "
       "PLEGOnDemandRelist PodReadyToStartContainersCondition RelaxedServiceNameValidation "
       "WatchCacheInitializationPostStartHook"},
      {37, GateStage::Removed,
       "APIServerTracing AnonymousAuthConfigurableEndpoints AnyVolumeDataSource AuthorizeNodeWithSelectors "
       "AuthorizeWithSelectors BtreeWatchCache ConsistentListFromCache GangScheduling JobBackoffLimitPerIndex "
       "JobPodReplacementPolicy JobSuccessPolicy LogarithmicScaleDown OrderedNamespaceDeletion PodLifecycleSleepAction "
       "PodLifecycleSleepActionAllowZero PreventStaticPodAPIReferences RelaxedDNSSearchValidation "
       "ResilientWatchCacheInitialization RetryGenerateName SchedulerQueueingHints SidecarContainers "
       "StreamingCollectionEncodingToJSON StreamingCollectionEncodingToProtobuf StructuredAuthenticationConfiguration "
       "WorkloadAwarePreemption"},
      {38, GateStage::Alpha, "WorkloadWithDeployment"},
      {38, GateStage::BetaOn, "SchedulerPreQueueingHints StatefulSetRecreateStrategy"},
      {38, GateStage::On,
       "DRAConsumableCapacity DRADeviceBindingConditions DRAFractionalCapacityRange DRAPartitionableDevices"},
      {38, GateStage::BetaOff, "TopologyAwareWorkloadScheduling"},
      {38, GateStage::LockedOn, "DRADeviceTaintRules DRADeviceTaints"},
      {38, GateStage::Removed, "DynamicResourceAllocation PodGroupPreemptionPolicy PodSchedulingReadiness"},
  };
  return changes;
}

const std::vector<GateDependency>& gateDependencies() {
  static const std::vector<GateDependency> dependencies{
      {"AuthorizeNodeWithSelectors", "AuthorizeWithSelectors"},
      {"ClusterTrustBundleProjection", "ClusterTrustBundle"},
      {"DRAAdminAccess", "DynamicResourceAllocation"},
      {"DRAConsumableCapacity", "DynamicResourceAllocation"},
      {"DRADeviceBindingConditions", "DynamicResourceAllocation DRAResourceClaimDeviceStatus"},
      {"DRADeviceTaintRules", "DRADeviceTaints"},
      {"DRADeviceTaints", "DynamicResourceAllocation"},
      {"DRAExtendedResource", "DynamicResourceAllocation"},
      {"DRAListTypeAttributes", "DynamicResourceAllocation"},
      {"DRANodeAllocatableResources", "DynamicResourceAllocation"},
      {"DRAPartitionableDevices", "DynamicResourceAllocation"},
      {"DRAPrioritizedList", "DynamicResourceAllocation"},
      {"DRAResourceClaimGranularStatusAuthorization", "DynamicResourceAllocation DRAResourceClaimDeviceStatus"},
      {"DRAResourcePoolStatus", "DynamicResourceAllocation"},
      {"DRASchedulerFilterTimeout", "DynamicResourceAllocation"},
      {"DRAWorkloadResourceClaims", "DynamicResourceAllocation GenericWorkload"},
      {"DeclarativeValidationTakeover", "DeclarativeValidation"},
      {"DisableAllocatorDualWrite", "MultiCIDRServiceAllocator"},
      {"ExtendWebSocketsToKubelet", "NodeDeclaredFeatures"},
      {"GangScheduling", "GenericWorkload"},
      {"GracefulNodeShutdownBasedOnPodPriority", "GracefulNodeShutdown"},
      {"ImageVolumeWithDigest", "ImageVolume"},
      {"InPlacePodLevelResourcesVerticalScaling", "InPlacePodVerticalScaling PodLevelResources NodeDeclaredFeatures"},
      {"InPlacePodVerticalScalingAllocatedStatus", "InPlacePodVerticalScaling"},
      {"InPlacePodVerticalScalingExclusiveCPUs", "InPlacePodVerticalScaling"},
      {"InPlacePodVerticalScalingExclusiveMemory", "InPlacePodVerticalScaling"},
      {"InPlacePodVerticalScalingInitContainers", "InPlacePodVerticalScaling NodeDeclaredFeatures"},
      {"MatchLabelKeysInPodTopologySpreadSelectorMerge", "MatchLabelKeysInPodTopologySpread"},
      {"PodCertificateRequest", "AuthorizeNodeWithSelectors"},
      {"PodLevelResourceManagers", "PodLevelResources"},
      {"PodLifecycleSleepActionAllowZero", "PodLifecycleSleepAction"},
      {"ProcMountType", "UserNamespacesSupport"},
      {"ResourceHealthStatus", "DynamicResourceAllocation"},
      {"ResourceHealthStatusMessage", "ResourceHealthStatus"},
      {"RestartAllContainersOnContainerExits", "ContainerRestartRules NodeDeclaredFeatures"},
      {"ServiceAccountTokenNodeBinding", "ServiceAccountTokenNodeBindingValidation"},
      {"StaleControllerConsistencyDaemonSet", "AtomicFIFO"},
      {"StaleControllerConsistencyJob", "AtomicFIFO"},
      {"StaleControllerConsistencyReplicaSet", "AtomicFIFO"},
      {"StaleControllerConsistencyStatefulSet", "AtomicFIFO"},
      {"StorageVersionAPI", "APIServerIdentity"},
      {"StructuredAuthenticationConfigurationEgressSelector", "StructuredAuthenticationConfiguration"},
      {"StructuredAuthenticationConfigurationJWKSMetrics", "StructuredAuthenticationConfiguration"},
      {"TopologyAwareWorkloadScheduling", "GenericWorkload"},
      {"UnknownVersionInteroperabilityProxy", "APIServerIdentity"},
      {"UserNamespacesHostNetworkSupport", "UserNamespacesSupport"},
      {"WindowsGracefulNodeShutdown", "GracefulNodeShutdown"},
      {"WorkloadAwarePreemption", "GangScheduling"},
      {"WorkloadWithJob", "GenericWorkload"},
  };
  return dependencies;
}

}  // namespace ksched::release
