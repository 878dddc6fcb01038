- id: jiaodui
  name: jiaodui
  description: Report wrong Chinese characters.
  entry: jiaodui check
  language: python
  files: (?i)\.(txt|md|markdown|html?|srt|vtt|ass|docx)$
  require_serial: true
- id: jiaodui-fix
  name: jiaodui fix
  description: Correct the wrong Chinese characters that are nearly certain.
  entry: jiaodui fix
  language: python
  files: (?i)\.(txt|md|markdown|html?|srt|vtt|ass)$
  require_serial: true
