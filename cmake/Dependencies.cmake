include(cmake/LibraryDependencies.cmake)
find_package(Boost REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
# Its CMake package has changed its name between releases, and asks for Boost.
find_path(WSESIM_MSGPACK_DIR msgpack.hpp PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED
  DOC "The folder of MessagePack's C++ headers (Debian: libmsgpack-cxx-dev)")
