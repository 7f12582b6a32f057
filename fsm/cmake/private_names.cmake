# A static library's functions are global if its own files share them, and would clash with a game's
# text_add() or pool_create(). This puts `prefix` before every name that the headers among the
# further arguments declare, by a header of macros that each of the target's files starts with.
#
# A declaration is known by its layout: it starts in the first column, and its name is the word
# before the first ( [ or ; on that line.
function(botwright_prefix_private_names target prefix)
    set(headers ${ARGN})
    list(FILTER headers INCLUDE REGEX "\\.h$")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})

    set(macros "")
    foreach(header IN LISTS headers)
        file(READ "${header}" text)
        string(REGEX REPLACE "[[;]" "(" text "${text}") # These two mean something in a list.
        string(REGEX MATCHALL "\n[A-Za-z][A-Za-z0-9_ *]*[ *][a-z][a-z0-9_]*\\(" found "${text}")
        list(FILTER found EXCLUDE REGEX "^\n(static |INLINED |typedef |struct [a-z0-9_]*\\()")
        list(TRANSFORM found REPLACE ".*[ *](.*)\\(" "#define \\1 ${prefix}\\1\n")
        string(APPEND macros ${found})
    endforeach()

    set(renamer "${CMAKE_CURRENT_BINARY_DIR}/private_names.h")
    file(GENERATE OUTPUT "${renamer}" CONTENT "${macros}")
    if(MSVC)
        target_compile_options(${target} PRIVATE "/FI${renamer}")
    else()
        target_compile_options(${target} PRIVATE "SHELL:-include \"${renamer}\"")
    endif()
endfunction()
