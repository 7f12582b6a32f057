// The form in which scripts lie in an image.
//
// A script is an XML element named for the version of this form. Within it are the chart's own
// elements without namespaces, each with its `line`. For one that was included, that is the line of
// the inclusion, and `from` has its own file and line. There are these differences:
//
//     <chart name= datamodel= folder=/>  opens the prologue
//     <files>                            within it, makes the chart self-contained
//     <file path= flaw=>                 within that, has a file's bytes, or why it has none; they
//                                        and the path, from the chart's folder, have %-escapes
//     <declare id=/>                     creates a variable, before any gets its value
//     <data top="">                      is at the top level, so an invoker may give its value
//     <once>                             holds the <data> that a state binds late
//     <block>                            is an <onentry>, an <onexit> or a transition's content
//     <invoke>, <uninvoke/>              come last in a state's entry and exit scripts
//     <guard cond=/>                     is a transition's condition
//
// A `namelist` has become <param> elements, and inline XML has become text.
#ifndef FSM_FORMATS_SCXML_SCRIPTS_IN_IMAGE_H
#define FSM_FORMATS_SCXML_SCRIPTS_IN_IMAGE_H

#define STORED_VERSION "v1"
#define STORED_MAX_MIB 8 ///< Of one script; libxml2 reads no text much longer.

#endif
