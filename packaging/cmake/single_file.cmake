# CPack runs this. It puts the stripped kpad beside the package, with the licences that must travel with it.
function(publish name suffix)
    file(GLOB_RECURSE staged ${CPACK_TEMPORARY_DIRECTORY}/${name})
    file(COPY_FILE ${staged} ${CPACK_PACKAGE_DIRECTORY}/${CPACK_KPAD_FILE_NAME}${suffix})
endfunction()

publish(kpad "")
publish(copyright .copyright)
