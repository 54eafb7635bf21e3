//! A Jupyter notebook as a script.

use serde_json::Value;

/// Its code cells in order, and the extension of their language. `None` if it is no notebook.
pub(super) fn script(json: &str) -> Option<(String, String)> {
    let notebook: Value = serde_json::from_str(json).ok()?;
    let mut script = String::new();
    for cell in notebook["cells"].as_array()?.iter().filter(|cell| cell["cell_type"] == "code") {
        let pieces = cell["source"].as_array().map_or(std::slice::from_ref(&cell["source"]), Vec::as_slice);
        for line in pieces.iter().filter_map(Value::as_str).collect::<String>().lines() {
            // Commands for Jupyter itself, as in `!pip install` and `%time`
            let is_magic = line.starts_with(['!', '%']);
            script.extend([if is_magic { "# " } else { "" }, line, "\n"]);
        }
        script.push('\n');
    }
    let extension = notebook.pointer("/metadata/language_info/file_extension").and_then(Value::as_str);
    let extension =
        extension.and_then(|text| text.strip_prefix('.')).filter(|text| text.chars().all(char::is_alphanumeric));
    Some((script, extension.unwrap_or("py").to_owned()))
}
