wsesim_part(machine FOLDERS support chip isa fabric pe USES fmt::fmt hwy::hwy Threads::Threads
  OPTIMISE full)
wsesim_part(wafer FOLDERS image wafer debug engines/reference
  USES wsesim_machine PkgConfig::xxhash)

wsesim_part(cost FOLDERS cost USES wsesim_wafer)

wsesim_part(checkpoint FOLDERS checkpoint USES wsesim_wafer PkgConfig::zstd)
target_include_directories(wsesim_checkpoint SYSTEM PRIVATE ${WSESIM_MSGPACK_DIR})
target_compile_definitions(wsesim_checkpoint PRIVATE MSGPACK_NO_BOOST)

wsesim_part(fast FOLDERS engines/fast USES wsesim_wafer Boost::headers OPTIMISE full)
# Highway includes each of these once for each instruction set.
set_source_files_properties(isa/element_loops.cpp
  engines/fast/timing/core_planes.cpp engines/fast/timing/router_planes.cpp
  engines/fast/timing/stream_planes.cpp
  engines/fast/values/scalar.cpp engines/fast/values/lanes.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

wsesim_part(modules FOLDERS engines/systemc USES wsesim_fast wsesim::systemc OPTIMISE full)

wsesim_part(tlm FOLDERS tlm USES wsesim_modules wsesim_checkpoint)
target_include_directories(wsesim_tlm PUBLIC ${wsesim_SOURCE_DIR}/include)
target_compile_definitions(wsesim_tlm PUBLIC SC_INCLUDE_DYNAMIC_PROCESSES)
