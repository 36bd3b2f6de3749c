wsesim_library(random_cases
  SOURCES
    generator/flow_maker.cpp
    generator/lattice_plan.cpp
    generator/listing.cpp
    generator/listing_work.cpp
    generator/plan.cpp
    generator/random_program.cpp
    generator/scattered_plan.cpp
    generator/trace_flow.cpp
    difference.cpp
    print_case.cpp
    random_case.cpp
  USES wsesim_machine wsesim_settings wsesim_toolchain)
set_target_properties(wsesim_random_cases PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(wsesim_random_cases PRIVATE -O1)

# The engines to compare are listed in contenders.cpp.
wsesim_library(contenders SOURCES contenders.cpp
  USES wsesim_fast wsesim_modules wsesim_random_cases wsesim_test_support)

add_executable(compare_engines compare_engines.cpp)
wsesim_configure(compare_engines)
target_link_libraries(compare_engines PRIVATE wsesim_contenders)

wsesim_test(engines SOURCES corner_test.cpp crew_test.cpp engines_test.cpp random_case_test.cpp
  USES wsesim_contenders)
