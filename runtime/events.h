#pragma once

namespace ct::runtime {

/// The hybrid paper's features (Xavier and da Silva, Table 1) as PAPI presets, in the syntax of
/// `eventsVariable`. The stand-ins are for CPUs newer than PAPI's tables: the kernel's generic
/// events where one is near enough, else AMD's own.
inline constexpr char defaultEvents[] =
    // Instructions and cycles
    "PAPI_TOT_INS=perf::INSTRUCTIONS,"
    "PAPI_TOT_CYC=perf::CYCLES,"
    "PAPI_REF_CYC=perf::REF-CYCLES,"
    "PAPI_STL_ICY=perf::STALLED-CYCLES-FRONTEND,"
    // Branches
    "PAPI_BR_INS=perf::BRANCHES,"
    "PAPI_BR_MSP=perf::BRANCH-MISSES,"
    "PAPI_BR_TKN=RETIRED_TAKEN_BRANCH_INSTRUCTIONS,"
    "PAPI_BR_CN=RETIRED_CONDITIONAL_BRANCH_INSTRUCTIONS,"
    "PAPI_BR_PRC,PAPI_BR_UCN,PAPI_BR_NTK,"
    // Caches
    "PAPI_L1_ICM=perf::L1-ICACHE-LOAD-MISSES,"
    "PAPI_L1_DCM=perf::L1-DCACHE-LOAD-MISSES,"
    "PAPI_L1_STM=perf::L1-DCACHE-STORE-MISSES,"
    "PAPI_L1_TCM,PAPI_L1_LDM,"
    "PAPI_L2_DCR,PAPI_L2_DCW,PAPI_L2_DCA,PAPI_L2_DCH,PAPI_L2_DCM,PAPI_L2_STM,"
    "PAPI_L2_ICR,PAPI_L2_ICA,PAPI_L2_ICH,PAPI_L2_ICM,"
    "PAPI_L2_TCR,PAPI_L2_TCW,PAPI_L2_TCA,PAPI_L2_TCM,"
    "PAPI_L3_DCR=perf::LLC-LOADS,"
    "PAPI_L3_DCW=perf::LLC-STORES,"
    "PAPI_L3_TCA=perf::CACHE-REFERENCES,"
    "PAPI_L3_TCM=perf::CACHE-MISSES,"
    "PAPI_L3_DCA,PAPI_L3_ICR,PAPI_L3_ICA,PAPI_L3_TCR,PAPI_L3_TCW,"
    // Address translation
    "PAPI_TLB_DM=perf::DTLB-LOAD-MISSES,"
    "PAPI_TLB_IM=perf::ITLB-LOAD-MISSES,"
    // Floating point and SIMD
    "PAPI_FP_OPS=RETIRED_SSE_AVX_FLOPS:ANY,"
    "PAPI_FP_INS,PAPI_FDV_INS,PAPI_SP_OPS,PAPI_DP_OPS,PAPI_VEC_SP,PAPI_VEC_DP";

} // namespace ct::runtime
