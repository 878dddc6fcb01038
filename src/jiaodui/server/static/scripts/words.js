// Everything that the page says, in both languages.
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const listed = (items, joint) => items.filter(Boolean).join(joint);

export const WORDS = {
  zh: {
    title: "中文校对",
    otherLanguage: "English",
    sensitivity: "灵敏度",
    low: "低", normal: "中", high: "高",
    lowHint: "只报很有把握的错误", normalHint: "适合编辑过的文稿", highHint: "适合学生作文，误报较多",
    profile: "规范",
    general: "通用", publishing: "出版", official: "公文",
    generalHint: "只查没有争议的错误", publishingHint: "加查国家标准和用法", officialHint: "再加查公文格式（GB/T 9704）",

    text: "在这里输入或粘贴文字，也可以把 Word 等文件拖进来。",
    documents: "文稿", draft: "输入的文字", fileText: "文件的文字", review: "校对结果",
    open: "校对文件…", example: "看个例子", copy: "复制全文", erase: "清空",
    copied: "已复制。", notCopied: "浏览器不允许复制，请全选后自行复制。",
    erased: "文字和处理记录已从这个浏览器中清除。离开本页之前还可以撤销。",
    length: (count) => `${count} 字`,

    ready: "等你动笔", waiting: "排队中…", checking: "正在校对…", unchecked: "未能校对",
    clean: "没有发现问题", allDecided: "已全部处理", noText: "没有可校对的文字", noChinese: "没有可校对的中文",
    found: (count) => `${count} 处建议`,
    progress: "进度", previous: "上一处", next: "下一处", undo: "撤销", acceptAll: "全部接受", acceptThese: "接受此类",
    filters: "按类别筛选", all: "全部", notes: "提示", decided: "已处理", grouped: "按类别分组",
    earlier: "前面的建议", later: "后面的建议",

    accept: "接受", comment: "加为批注", ignore: "忽略", reopen: "重新处理", or: "或改为", nothing: "删去",
    accepted: "已接受", commented: "已加批注", ignored: "已忽略", leftForYou: "需手动修改",
    leftBecause: "这一处无法安全地自动修改，请在原文件中手动修改。它会列入勘误表。",
    noteOn: (family) => `${family}提示`,
    page: (number) => `第 ${number} 页`,
    confidence: (percent) => `把握 ${percent}%`,
    acceptAlike: (count) => `接受相同的 ${count} 处`,
    ignoreAlike: (count) => `忽略相同的 ${count} 处`,
    protect: (word) => `加入我的词表：${word}`,
    turnOff: "关闭这条规则", turnedOff: "已关闭这条规则，可在“规则”中重新打开。",

    myWords: "我的词表", wordToKeep: "不需要改的词，用逗号分隔", add: "添加",
    remove: (word) => `移除“${word}”`,
    added: (words) => `已加入我的词表：${words.join("、")}`,
    wordTooLong: (most) => `没有添加：一个词最多 ${most} 个字。`,
    tooManyWords: (most) => `没有添加：词表最多存 ${most} 个词，请先移除一些。`,
    rules: "规则", resetRules: "恢复默认",
    keys: "F8 下一处，Shift+F8 上一处，Enter 接受，Esc 回到正文。",
    privacy: "服务器不记录、不保存你的文字。文稿和词表存在这个浏览器里，清空文字或关闭文件即可删除。",

    drop: "松开即可校对文件",
    close: (name) => `关闭 ${name}`,
    loseDecisions: (name) => `${name} 中接受的修改还没有下载。仍要关闭吗？`,
    download: (changes, comments, tracked) =>
      `下载文件（${listed([(changes || !comments) && `${changes} 处${tracked ? "修订" : "修改"}`, comments && `${comments} 条批注`], "，")}）`,
    errata: "下载勘误表", fileSuffix: "-已校对", errataSuffix: "-勘误表",
    preparing: (name) => `正在生成 ${name}…`,
    downloaded: (name) => `已下载 ${name}。`,
    notDownloaded: "未能下载。",
    about: (name, problem) => `${name}：${problem}`,
    folder: "这是文件夹，请打开它，把里面的文件拖进来。",
    unreadable: "浏览器读不到它。如果是文件夹，请把里面的文件拖进来。",
    tooLarge: (megabytes) => `文件超过了 ${megabytes} MB 的上限，请拆分文件，或删去其中的图片。`,
    inBlocks: (limit) => `全文超过 ${limit} 字，将分段校对，序号等前后关联的问题可能查不准。`,

    key: "API 密钥", useKey: "确定", needsKey: "这台服务器需要 API 密钥。", wrongKey: "密钥不对，请核对后重新输入。",
    offline: "连不上服务器。", timeout: "服务器没有及时响应。", busy: "服务器正忙。", failed: "校对时出了错。",
    willRetry: "稍后会自动重试。", retry: "立即重试",
    notStored: "浏览器不能保存文稿和设置（存储已满或被禁用），离开本页前请复制或下载。",
  },
  en: {
    title: "Chinese proofreader",
    otherLanguage: "中文",
    sensitivity: "Sensitivity",
    low: "Low", normal: "Normal", high: "High",
    lowHint: "Only what is nearly certain", normalHint: "For edited documents",
    highHint: "For learners' writing; more false alarms",
    profile: "Profile",
    general: "General", publishing: "Publishing", official: "Official",
    generalHint: "Only what nobody disputes", publishingHint: "The national standards and matters of style too",
    officialHint: "The form of official documents (GB/T 9704) too",

    text: "Type or paste Chinese here, or drop in a Word or other file.",
    documents: "Documents", draft: "Your text", fileText: "The file's text", review: "Findings",
    open: "Check files…", example: "Try an example", copy: "Copy text", erase: "Erase",
    copied: "Copied.", notCopied: "The browser would not copy; select the text and copy it yourself.",
    erased: "The text and its decisions are erased from this browser. You can undo until you leave the page.",
    length: (count) => counted(count, "character"),

    ready: "Ready", waiting: "Waiting…", checking: "Checking…", unchecked: "Not checked",
    clean: "Nothing found", allDecided: "All decided", noText: "No text to check", noChinese: "No Chinese to check",
    found: (count) => counted(count, "suggestion"),
    progress: "Progress", previous: "Previous", next: "Next", undo: "Undo", acceptAll: "Accept all", acceptThese: "Accept these",
    filters: "Filter by kind", all: "All", notes: "Notes", decided: "Decided", grouped: "Group by kind",
    earlier: "Earlier suggestions", later: "Later suggestions",

    accept: "Accept", comment: "Add as a comment", ignore: "Ignore", reopen: "Reopen", or: "Or", nothing: "Delete",
    accepted: "Accepted", commented: "Commented", ignored: "Ignored", leftForYou: "Left for you",
    leftBecause: "This cannot be written into the file safely, so change it there yourself. The errata sheet lists it.",
    noteOn: (family) => `Note: ${family}`,
    page: (number) => `Page ${number}`,
    confidence: (percent) => `${percent}% sure`,
    acceptAlike: (count) => `Accept ${count} alike`,
    ignoreAlike: (count) => `Ignore ${count} alike`,
    protect: (word) => `Add to my words: ${word}`,
    turnOff: "Turn this rule off", turnedOff: "The rule is off. You can turn it on again under Rules.",

    myWords: "My words", wordToKeep: "Words to leave alone, with commas", add: "Add",
    remove: (word) => `Remove ${word}`,
    added: (words) => `Now in my words: ${words.join(", ")}`,
    wordTooLong: (most) => `Not added: a word may have ${most} characters at most.`,
    tooManyWords: (most) => `Not added: the list holds ${counted(most, "word")} at most. Remove some first.`,
    rules: "Rules", resetRules: "Reset to the profile",
    keys: "F8 next, Shift+F8 previous, Enter accepts, Esc returns to the text.",
    privacy: "The server neither logs nor stores your text. This browser keeps it until you erase it or close the file.",

    drop: "Drop files to check them",
    close: (name) => `Close ${name}`,
    loseDecisions: (name) => `The changes that you accepted in ${name} are not downloaded. Close it all the same?`,
    download: (changes, comments, tracked) => `Download with ${listed([
      (changes || !comments) && counted(changes, tracked ? "tracked change" : "change"), comments && counted(comments, "comment"),
    ], " and ")}`,
    errata: "Errata sheet", fileSuffix: "-checked", errataSuffix: "-errata",
    preparing: (name) => `Making ${name}…`,
    downloaded: (name) => `Downloaded ${name}.`,
    notDownloaded: "Not downloaded. ",
    about: (name, problem) => `${name}: ${problem}`,
    folder: "this is a folder. Open it, and drop the files in it.",
    unreadable: "the browser cannot read it. If it is a folder, drop the files in it.",
    tooLarge: (megabytes) => `the file is over the limit of ${megabytes} MB. Split it, or take out its pictures.`,
    inBlocks: (limit) => `The text is over ${counted(limit, "character")}, so rules such as numbering see it in parts.`,

    key: "API key", useKey: "Use key", needsKey: "This server needs its API key.", wrongKey: "That key is wrong. Check it and try again.",
    offline: "The server cannot be reached.", timeout: "The server did not answer in time.", busy: "The server is busy.",
    failed: "The check failed.", willRetry: " Trying again shortly.", retry: "Retry now",
    notStored: "This browser cannot keep your work: its storage is full or off. Copy or download it before you leave.",
  },
};

export const EXAMPLE = `秋游

今天的天汽很好，老师带我们去郊外爬山。孩子们高兴的跑在前面，一路上有说有笑。山上的枫叶已经红了，远远望去，好象一片燃烧的云霞。

中午，我们在湖边休息。大家迫不急待地拿出面包和水果，互相分享。这次活动给我留下了深刻的印像。我们一定要护保好这片森林。`;
