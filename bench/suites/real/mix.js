// Objects, closures, sorting, strings, regular expressions and JSON. It takes `seed` and `rounds`.
function random(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

function Account(name) {
  this.name = name;
  this.moves = [];
}
Account.prototype.balance = function () {
  return this.moves.reduce(function (sum, move) { return sum + move; }, 0);
};

function round() {
  var accounts = {};
  for (var i = 0; i < 2500; i++) {
    var name = "n" + random(300).toString(36);
    (accounts[name] = accounts[name] || new Account(name)).moves.push(random(2000) - 900);
  }
  var rows = Object.keys(accounts).map(function (name) { return [name, accounts[name].balance()]; });
  rows.sort(function (a, b) { return a[1] - b[1] || (a[0] < b[0] ? -1 : 1); });
  var text = JSON.stringify(rows).replace(/n([a-m])/g, function (all, letter) { return letter.toUpperCase(); });
  var hash = JSON.parse(text).length;
  for (i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) & 0xffffff;
  return hash;
}

var hashes = [];
while (hashes.length < rounds) hashes.push(round());
hashes.join(" ");
