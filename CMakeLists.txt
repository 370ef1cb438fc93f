# With Emscripten this builds the WebAssembly modules; natively, the core's tests.
# CMakePresets.json has the configurations, and web/tools/core.js supplies their toolchains.
cmake_minimum_required(VERSION 4.4)
project(riata LANGUAGES CXX)

if(NOT EMSCRIPTEN AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
                           AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16))
  message(FATAL_ERROR "A native build requires GCC 16 or later, but the compiler is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(RIATA_INCLUDE "" CACHE STRING "Directories that contain the Eigen and Boost headers")
option(RIATA_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE cpp)
target_include_directories(settings SYSTEM INTERFACE ${RIATA_INCLUDE})
# Boost's error messages would link all of iostreams.
target_compile_definitions(settings INTERFACE
  BOOST_MATH_PROMOTE_DOUBLE_POLICY=false BOOST_MATH_DOMAIN_ERROR_POLICY=ignore_error)
target_compile_options(settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers)

# The SIMD kernels, which WebAssembly builds optimize for speed and unroll.
add_library(kernels OBJECT
  cpp/bayes/enumeration/subset_batch.cpp
  cpp/data/sparse_matrix.cpp
  cpp/numeric/cholesky.cpp
  cpp/numeric/elementary.cpp
  cpp/numeric/kernels.cpp
  cpp/numeric/moments.cpp
  cpp/solver/anderson_acceleration.cpp
  cpp/solver/batch_solver.cpp
  cpp/solver/coordinate_descent.cpp)
target_link_libraries(kernels PUBLIC settings)

# The other inner loops, which they optimize for speed without partial unrolling.
add_library(speed_optimized OBJECT
  cpp/bayes/evidence/derived_terms.cpp
  cpp/bayes/evidence/jackknife.cpp
  cpp/bayes/least_squares_scorer.cpp
  cpp/bayes/model_sample.cpp
  cpp/bayes/model_state.cpp
  cpp/bayes/sampler/chain.cpp
  cpp/bayes/sweep.cpp
  cpp/bayes/whitening.cpp
  cpp/core/types.cpp
  cpp/data/block_matrix.cpp
  cpp/data/dense_matrix.cpp
  cpp/data/matrix.cpp
  cpp/data/stacked_matrix.cpp
  cpp/family/binomial/binomial.cpp
  cpp/family/binomial/variants.cpp
  cpp/family/cox/cox.cpp
  cpp/family/cox/partial_likelihood.cpp
  cpp/family/cox/risk_set_hessian.cpp
  cpp/family/gamma.cpp
  cpp/family/gaussian.cpp
  cpp/family/links.cpp
  cpp/family/multinomial.cpp
  cpp/family/negative_binomial.cpp
  cpp/family/poisson.cpp
  cpp/family/predictor_hessian.cpp
  cpp/family/separable_family.cpp
  cpp/numeric/orthogonal.cpp
  cpp/numeric/special.cpp
  cpp/penalty/elastic_net.cpp
  cpp/penalty/penalty_groups.cpp
  cpp/solver/active_set.cpp
  cpp/solver/active_set_newton.cpp
  cpp/solver/active_set_solver.cpp
  cpp/solver/face.cpp
  cpp/solver/face_newton.cpp
  cpp/solver/gram_loss.cpp
  cpp/solver/hessian_factorization.cpp
  cpp/solver/lbfgs_history.cpp
  cpp/solver/residual_loss.cpp
  cpp/solver/working_set_solver.cpp)
target_link_libraries(speed_optimized PUBLIC settings)

# The rest, which they optimize for size.
add_library(size_optimized OBJECT
  cpp/bayes/bayes_factor.cpp
  cpp/bayes/context.cpp
  cpp/bayes/credible_sets.cpp
  cpp/bayes/enumeration/enumeration.cpp
  cpp/bayes/enumeration/least_squares.cpp
  cpp/bayes/enumeration/refits.cpp
  cpp/bayes/evidence/analysis.cpp
  cpp/bayes/evidence/charges.cpp
  cpp/bayes/evidence/dependence.cpp
  cpp/bayes/evidence/design_effects.cpp
  cpp/bayes/evidence/linear_fit.cpp
  cpp/bayes/evidence/model_check.cpp
  cpp/bayes/evidence/outliers.cpp
  cpp/bayes/evidence/random_effect.cpp
  cpp/bayes/evidence/report.cpp
  cpp/bayes/evidence/space_builder.cpp
  cpp/bayes/evidence/variance_function.cpp
  cpp/bayes/evidence/weak_effects.cpp
  cpp/bayes/factor_table.cpp
  cpp/bayes/intervals.cpp
  cpp/bayes/model_space.cpp
  cpp/bayes/projection.cpp
  cpp/bayes/refit_scorer.cpp
  cpp/bayes/sampler/batches.cpp
  cpp/bayes/sampler/chain_set.cpp
  cpp/bayes/sampler/normalizing_constant.cpp
  cpp/bayes/sampler/sampler.cpp
  cpp/bayes/sampler/surrogate.cpp
  cpp/bayes/search/path_search.cpp
  cpp/bayes/search/stepwise.cpp
  cpp/bayes/singular_block.cpp
  cpp/bayes/top_models.cpp
  cpp/core/diagnostic.cpp
  cpp/criteria/aic.cpp
  cpp/criteria/bic.cpp
  cpp/criteria/cml.cpp
  cpp/criteria/compatibility.cpp
  cpp/criteria/cp.cpp
  cpp/criteria/ebic.cpp
  cpp/criteria/fbc_conj.cpp
  cpp/criteria/fbc_flat.cpp
  cpp/criteria/fully_bayes.cpp
  cpp/data/duplicates.cpp
  cpp/data/observation_weights.cpp
  cpp/data/row_groups.cpp
  cpp/family/cox/concordance.cpp
  cpp/family/cox/risk_sets.cpp
  cpp/jobs/bayes_factor_choice.cpp
  cpp/jobs/bootstrap.cpp
  cpp/jobs/bridge_limit.cpp
  cpp/jobs/count_intervals.cpp
  cpp/jobs/covariance.cpp
  cpp/jobs/dispersion.cpp
  cpp/jobs/intervals.cpp
  cpp/jobs/model_fit.cpp
  cpp/jobs/path_fit.cpp
  cpp/jobs/posterior.cpp
  cpp/jobs/posterior_problem.cpp
  cpp/jobs/scenario.cpp
  cpp/jobs/select.cpp
  cpp/jobs/simulate.cpp
  cpp/numeric/box_projection.cpp
  cpp/numeric/distributions.cpp
  cpp/numeric/mixture.cpp
  cpp/path/bridge/local_solver.cpp
  cpp/path/bridge/support_search.cpp
  cpp/path/extrapolation.cpp
  cpp/path/grid_solver.cpp
  cpp/path/homotopy_solver.cpp
  cpp/path/model_statistics.cpp
  cpp/path/path.cpp
  cpp/path/path_solver.cpp
  cpp/path/path_tail.cpp
  cpp/path/segment.cpp
  cpp/path/working_set_path.cpp
  cpp/penalty/group_lasso.cpp
  cpp/penalty/scaling.cpp
  cpp/resample/cross_validation.cpp
  cpp/resample/folds.cpp
  cpp/resample/held_out_set.cpp
  cpp/resample/stratified_sampler.cpp
  cpp/resample/tasks.cpp
  cpp/solver/damped_newton.cpp
  cpp/solver/problem.cpp
  cpp/solver/refit.cpp
  cpp/solver/refit_objective.cpp)
target_link_libraries(size_optimized PUBLIC settings)

# The files that include core/on_demand.hpp, which are compiled once for each module.
set(registries
  cpp/bayes/evidence/screening.cpp
  cpp/data/raw_design.cpp
  cpp/family/binomial/definition.cpp
  cpp/family/family.cpp
  cpp/jobs/theta.cpp
  cpp/path/bridge/bridge_solver.cpp
  cpp/path/solver_choice.cpp
  cpp/penalty/limits.cpp
  cpp/penalty/penalty.cpp
  cpp/solver/woodbury_solver.cpp)

if(EMSCRIPTEN)
  add_library(job_bindings OBJECT
    cpp/wasm/path_jobs.cpp
    cpp/wasm/posterior_jobs.cpp
    cpp/wasm/reporting_jobs.cpp
    cpp/wasm/requests.cpp
    cpp/wasm/simulation_jobs.cpp)
  target_link_libraries(job_bindings PUBLIC settings)

  # -msse2 enables Eigen's own vectorization.
  set(wasm_flags -msimd128 -fwasm-exceptions -fno-rtti -Wno-version-check)
  target_compile_options(settings INTERFACE ${wasm_flags} -msse2)
  target_compile_definitions(settings INTERFACE NDEBUG EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
  target_compile_options(kernels PRIVATE -O2)
  # Partial unrolling of these loops adds 12 kB gzipped, and no speed.
  target_compile_options(speed_optimized PRIVATE -O2
    "SHELL:-mllvm -unroll-runtime=false" "SHELL:-mllvm -unroll-allow-partial=false")
  target_compile_options(size_optimized PRIVATE -Oz)
  target_compile_options(job_bindings PRIVATE -Oz)

  find_program(WASM_OPT wasm-opt HINTS $ENV{EM_BINARYEN_ROOT}/bin ${EMSCRIPTEN_ROOT_PATH}/../bin
    REQUIRED)
  find_program(LIBDEFLATE_GZIP libdeflate-gzip REQUIRED)

  # Links <name>_linked.wasm, which has function names for profilers, and optimizes and compresses
  # it to <name>.wasm.gz.
  function(add_module name is_full)
    set(linked ${name}_linked)
    add_executable(${linked} cpp/wasm/bindings.cpp ${registries})
    target_link_libraries(${linked} PRIVATE
      kernels speed_optimized size_optimized job_bindings embind)
    target_compile_definitions(${linked} PRIVATE RIATA_FULL_MODULE=${is_full})
    target_compile_options(${linked} PRIVATE -Oz)
    set_target_properties(${linked} PROPERTIES SUFFIX .mjs)
    # -O1 keeps the names of imports and exports, so the full module's loader serves both modules.
    target_link_options(${linked} PRIVATE ${wasm_flags} -O1 --profiling-funcs
      -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0
      -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sGLOBAL_BASE=1024
      -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
      -sEXPORTED_RUNTIME_METHODS=stackSave,stackRestore
      -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile)
    # The module compresses better with similar functions adjacent, and large ones not inlined.
    add_custom_command(OUTPUT ${name}.wasm.gz DEPENDS ${linked} VERBATIM
      COMMAND ${WASM_OPT} ${linked}.wasm -o ${name}.wasm --low-memory-unused --zero-filled-memory
        -O3 --one-caller-inline-max-function-size=30 --reorder-functions-by-name
        --strip-target-features
      COMMAND ${LIBDEFLATE_GZIP} -12 -f ${name}.wasm)
    add_custom_target(${name} ALL DEPENDS ${name}.wasm.gz)
  endfunction()
  add_module(base false)
  add_module(full true)
else()
  find_package(GTest REQUIRED)
  add_executable(core_tests
    tests/cpp/bayes/evidence_test.cpp
    tests/cpp/bayes/posterior_test.cpp
    tests/cpp/criteria/golden_scores_test.cpp
    tests/cpp/data/matrix_test.cpp
    tests/cpp/family/family_test.cpp
    tests/cpp/jobs/simulate_test.cpp
    tests/cpp/numeric/numeric_test.cpp
    tests/cpp/path/path_solver_test.cpp
    tests/cpp/penalty/penalty_groups_test.cpp
    tests/cpp/penalty/penalty_test.cpp
    tests/cpp/resample/resample_test.cpp
    tests/cpp/solver/solver_test.cpp)
  target_sources(core_tests PRIVATE ${registries})
  target_include_directories(core_tests PRIVATE tests/cpp)
  target_compile_definitions(core_tests PRIVATE
    RIATA_ROOT="${PROJECT_SOURCE_DIR}" RIATA_FULL_MODULE=true)
  target_link_libraries(core_tests PRIVATE kernels speed_optimized size_optimized GTest::gtest_main)

  target_compile_definitions(settings INTERFACE _GLIBCXX_ASSERTIONS)
  if(RIATA_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(settings INTERFACE -O1 -g1 ${sanitizers})
    target_link_options(settings INTERFACE ${sanitizers})
  endif()

  enable_testing()
  include(GoogleTest)
  gtest_discover_tests(core_tests DISCOVERY_MODE PRE_TEST)
endif()
