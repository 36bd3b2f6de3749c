# The inputs under corpus/ seed the fuzzer, and include those that once showed a fault.
wsesim_test(fuzz SOURCES corpus_test.cpp readers.cpp USES wsesim_csl)
target_compile_definitions(fuzz_tests PRIVATE FUZZ_CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/corpus")

if(WSESIM_FUZZ)
  foreach(part assembler compiler config csl csl_evaluation csl_lowering life qcd snap sweep3d workload)
    target_compile_options(wsesim_${part} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_executable(fuzz_reader fuzz_reader.cpp readers.cpp)
  wsesim_configure(fuzz_reader)
  target_link_libraries(fuzz_reader PRIVATE wsesim_config wsesim_csl)
  target_link_options(fuzz_reader PRIVATE -fsanitize=fuzzer)
endif()
