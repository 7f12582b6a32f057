# The library, the engine's own headers, and what find_package(Botwright) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Botwright")

install(TARGETS botwright-fsm EXPORT BotwrightTargets
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/botwright TYPE INCLUDE REGEX "/(check|rig|formats|scxml)\\.h$" EXCLUDE)
install(EXPORT BotwrightTargets NAMESPACE Botwright:: DESTINATION "${package_folder}")

configure_file(cmake/BotwrightConfig.cmake.in BotwrightConfig.cmake @ONLY)
write_basic_package_version_file(BotwrightConfigVersion.cmake
    VERSION ${version} COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/BotwrightConfig.cmake"
    "${PROJECT_BINARY_DIR}/BotwrightConfigVersion.cmake" DESTINATION "${package_folder}")
