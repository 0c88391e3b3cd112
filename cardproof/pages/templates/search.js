
// The explorer's search. Hits move into one list, best first, and the address keeps the words.
const search = document.querySelector("search");
if (search) {
  const box = search.querySelector("input");
  const found = document.getElementById("found");
  const SMALL_WORDS = new Set("a an and are be can do does every how i if in is it may my of on or the to what when who with".split(" "));
  const FORMS = new Map(Object.entries({ won: "win", cannot: "not", cant: "not", no: "not", nobody: "not", never: "not" }));
  const wordsOf = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  const stem = (word) =>
    FORMS.get(word) ??
    word.replace(/(?<=..)ie[sd]$/, "y").replace(/(?<=...)(ing|ed|es|(?<!s)s|e)$/, "").replace(/(?<=..)([^sl\d])\1$/, "$1");
  const tellingIn = (text) => {
    const typed = wordsOf(text.replace(/\b(can|\w+?(?=n['\u2019]t))n?['\u2019]t\b/gi, "not")).slice(0, 20);
    const telling = typed.filter((word) => !SMALL_WORDS.has(word));
    return telling.length ? telling : typed;
  };
  const keyOf = (words) => words.map(stem).join(" ");
  const synonyms = new Map(Object.entries(JSON.parse(search.dataset.synonyms)).map(([phrase, ours]) => [keyOf(tellingIn(phrase)), wordsOf(ours)]));

  // A query's terms, each as the stems that count for it. The longest phrase that has synonyms is one term.
  const termsOf = (words) => {
    if (!words.length) return [];
    let length = words.length;
    while (length > 1 && !synonyms.has(keyOf(words.slice(0, length)))) length--;
    const phrase = words.slice(0, length);
    return [[phrase.join(""), ...(synonyms.get(keyOf(phrase)) ?? [])].map(stem), ...termsOf(words.slice(length))];
  };

  // Neighbours are also joined, so that "mahjong" finds the Mah Jong.
  const indexed = (text) => {
    const words = wordsOf(text);
    return { words: [...new Set([...words, ...words.map(stem)])], joined: new Set(words.slice(1).map((word, at) => stem(words[at] + word))) };
  };
  const entries = [...document.querySelectorAll("article")].map((article) => {
    const textOf = (parts) => [...article.querySelectorAll(parts)].map((part) => part.textContent).join(" ");
    // From the heading down. Of the code only the functions' names count, since many rules share its words.
    const levels = [`${textOf("h3")} ${article.id}`, textOf("h3 + p"), textOf("p, li, th, td, dt, dd, figcaption, .nf")];
    const home = document.createComment("");
    article.before(home);
    return { article, home, levels: levels.map(indexed) };
  });

  const weight = (entry, stems) => {
    const weights = entry.levels.map(({ words, joined }, depth) => {
      const isWhole = stems.some((wanted) => joined.has(wanted) || words.includes(wanted));
      return (isWhole ? 1 : words.some((other) => other.startsWith(stems[0])) ? 0.3 : 0) / 2 ** depth;
    });
    return weights.reduce((sum, more) => sum + more);
  };

  // Those with all the terms, or failing that with the most. A rare term counts for more.
  const hitsFor = (terms) => {
    const weights = terms.map((term) => entries.map((entry) => weight(entry, term)));
    const rarity = weights.map((each) => Math.log(1 + entries.length / (1 + each.filter(Boolean).length)));
    const rated = entries.map(({ article }, at) => ({
      article,
      matched: weights.filter((each) => each[at]).length,
      rating: weights.reduce((sum, each, index) => sum + each[at] * rarity[index], 0),
    }));
    const most = Math.max(1, ...rated.map(({ matched }) => matched));
    const hits = rated.filter(({ matched }) => matched === most).sort((one, other) => other.rating - one.rating);
    return { hits, isPartial: most < terms.length && hits.length > 0 };
  };

  let shown = "";
  const show = (text) => {
    if (box.value !== text) box.value = text;
    if (text === shown) return;
    shown = text;
    const typed = tellingIn(text);
    const { hits, isPartial } = hitsFor(termsOf(typed));
    for (const { article, home } of entries) if (article.parentNode === found) home.after(article);
    found.append(...hits.map(({ article }) => article));
    for (const section of document.querySelectorAll("section")) section.hidden = (section === found) !== typed.length > 0;
    search.querySelector("output").textContent = typed.length ? `${hits.length} found${isPartial ? " in part" : ""}` : "";
  };
  const address = (text) => location.pathname + (text ? `?${new URLSearchParams({ q: text })}` : "");
  const restore = () => show(new URLSearchParams(location.search).get("q") ?? "");

  box.addEventListener("input", () => {
    show(box.value);
    history.replaceState(null, "", address(box.value));
    scrollTo(0, 0);
  });
  addEventListener("popstate", restore);
  // A link to something that the search hides ends the search, and Back returns to it.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link && document.getElementById(link.hash.slice(1)).closest("[hidden]")) {
      event.preventDefault();
      history.pushState(null, "", address(""));
      restore();
      location.replace(link.hash);
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== box) {
      event.preventDefault();
      box.focus();
    }
  });
  search.hidden = false;
  restore();
}
