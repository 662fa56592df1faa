//! The shapes and their near misses. Every value is invented, and is put into its text only when the test runs, so
//! that no scanner takes this file for a leak.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use itertools::Itertools;

use super::{Certainty, find, mask, redact};

const LETTERS_AND_DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const CAPITALS_AND_DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const HEX: &str = "0123456789abcdef";
const SEEDS: u64 = 20;

/// `template` with `<a8>` made 8 letters and digits, `<A8>` 8 capitals and digits, and `<h8>` 8 of hexadecimal.
fn filled(template: &str, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let slot = crate::words::pattern(r"<([aAh])(\d+)>");
    let text = slot.replace_all(template, |slot: &regex::Captures| -> String {
        let alphabet = match &slot[1] {
            "a" => LETTERS_AND_DIGITS,
            "A" => CAPITALS_AND_DIGITS,
            _ => HEX,
        };
        (0..slot[2].parse().unwrap()).map(|_| char::from(random.choice(alphabet.bytes()).unwrap())).collect()
    });
    text.replace("<private>", "PRIVATE")
}

/// What is wrong, unless just the parts of `marked` between `‹` and `›` are redacted, once and for all.
fn fault(marked: &str) -> Option<String> {
    let text = marked.replace(['‹', '›'], "");
    let expected = crate::words::pattern("(?s)‹.*?›").replace_all(marked, "[REDACTED]");
    let redacted = redact(&text, |_| true);
    let is_right = redacted == expected && find(&redacted).is_empty() && find(&mask(&text)).is_empty();
    (!is_right).then(|| format!("{marked}\n  became {redacted}"))
}

fn assert_all(marked: impl IntoIterator<Item = String>) {
    let faults = marked.into_iter().filter_map(|marked| fault(&marked)).collect_vec();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// One case a line, in which `⏎` is a line end.
fn cases(table: &str) -> impl Iterator<Item = String> {
    table.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| line.replace('⏎', "\n"))
}

fn with_each_seed(table: &str) -> impl Iterator<Item = String> {
    cases(table).cartesian_product(0..SEEDS).map(|(template, seed)| filled(&template, seed))
}

#[test]
fn a_token_is_known_by_its_shape_wherever_it_stands() {
    let shapes = "AKIA<A16> ASIA<A16> IQoJb3Jp<a90>/<a200>== ABSK<a100> <a3>8Q~<a20>.<a13> AIza<a35> GOCSPX-<a28>
        ya29.<a90> 1//0<a60> LTAI<a20> dop_v1_<h64> fm2_<a90> HRKU-<a60> nfp_<a36> sbp_<h40> pscale_pw_<a43> dapi<h32>
        hvs.<a90> <a14>.atlasv1.<a67> dp.st.prd.<a43> ops_eyJ<a200> tskey-auth-<a12>-<a32> ghp_<a36> ghs_<a36>
        github_pat_<a22>_<a59> glpat-<a20> ATATT3<a180>=<A8> npm_<a36> hf_<a34> pypi-AgE<a90> dckr_pat_<a27>
        sk-ant-api03-<a93> sk-or-v1-<h64> sk-proj-<a40>_<a60> sk-<a48> gsk_<a52> xai-<a80> r8_<a37> xoxb-1<h11>-<a24>
        xapp-1-<A11>-<h64> sk_live_<a24> rk_test_<a90> whsec_<a32> sq0atp-<a22> shpat_<h32> SG.<a22>.<a43> key-<h32>
        <h32>-us14 xkeysib-<h64>-<a16> SK<h32> ntn_<a46> lin_api_<a40> figd_<a40> PMAK-<h24>-<h34> sntrys_<a90>
        glsa_<a32>_<h8> NRAK-<A27> eyJ<a30>.eyJ<a60>.<a43> AGE-SECRET-KEY-1<A58>";
    let places =
        ["Use ‹§›.", "token: `‹§›`", "| ci | ‹§› |", "{\"k\":\"‹§›\"}", "https://x-access-token:‹§›@git.test/a"];
    for (seed, (shape, place)) in shapes.split_whitespace().cartesian_product(places).enumerate() {
        let marked = filled(&place.replace('§', shape), seed as u64);
        assert_all([marked.clone()]);
        assert_eq!(find(&marked.replace(['‹', '›'], ""))[0].certainty, Certainty::Sure, "{marked}");
    }
}

#[test]
fn a_key_is_known_by_what_stands_before_it() {
    assert_all(with_each_seed(
        r#"
        aws_secret_access_key = ‹<a13>/<a12>+<a13>›
        ‹AKIA<A16>›,‹/<a39>›
        "SessionToken": "‹<a300>+<a300>=›",
        AccountName=kiln;AccountKey=‹<a40>/<a45>==›;EndpointSuffix=core.windows.net
        Endpoint=sb://kiln.test/;SharedAccessKeyName=send;SharedAccessKey=‹<a43>=›
        https://kiln.test/c?sv=2024-01-01&sig=‹<a20>%2B<a20>%3D›&sp=r
        https://kiln.test/o?X-Amz-Signature=‹<h64>›
        [map](https://maps.test/v1?key=‹<a32>›)
        Ocp-Apim-Subscription-Key: ‹<h32>›
        client_secret: ‹<a32>›
        curl -H "Authorization: Bearer ‹<a40>›" https://kiln.test
        Authorization: Token ‹<h40>›
        -H 'X-Api-Key: ‹<h8>-<h4>-<h4>-<h4>-<h12>›'
        //registry.test/:_authToken=‹<a36>›
        "auth": "‹<a40>==›"
        SECRET_KEY_BASE=‹<h128>›
        SECRET_KEY = '‹<a10>(#<a10>$)<a20>›'
        MAPS_KEY=‹<a32>›
        The API key for the forecast is ‹<h32>›.
        **Token:** ‹<a24>›
        --token ‹<a32>›
        client-key-data: ‹<a200>›
        https://hooks.slack.com/services/‹T<A8>/B<A8>/<a24>›
        https://discord.com/api/webhooks/918273645546372819/‹<a68>›
        https://api.telegram.org/bot5829174036:‹AA<a33>›/getMe
        git clone https://‹<h40>›@git.test/kiln
        curl -u ‹<a32>›: https://kiln.test
        "#,
    ));
    let login = BASE64_STANDARD.encode(["potter:", "Glaze", "77!"].concat());
    assert_all([format!("Authorization: Basic ‹{login}›")]);
}

#[test]
fn a_private_key_goes_whole_and_takes_nothing_with_it() {
    assert_all(with_each_seed(
        r#"
        -----BEGIN RSA <private> KEY-----⏎‹<a64>⏎<a64>⏎<a7>›⏎-----END RSA <private> KEY-----⏎Keep it safe.
        -----BEGIN OPENSSH <private> KEY-----⏎‹<a70>⏎<a70>›⏎⏎Keep it safe.
        key: |⏎  -----BEGIN EC <private> KEY-----⏎  ‹<a64>⏎  <a6>==›⏎  -----END EC <private> KEY-----
        > -----BEGIN <private> KEY-----⏎> ‹<a64>⏎> <a64>›⏎> -----END <private> KEY-----
        "private_key": "-----BEGIN <private> KEY-----\n‹<a64>\n<a64>\n<a3>=›\n-----END <private> KEY-----\n",
        -----BEGIN <private> KEY----- ‹<a64> <a64> <a8>› -----END <private> KEY-----
        -----BEGIN RSA <private> KEY-----⏎Proc-Type: 4,ENCRYPTED⏎DEK-Info: AES-128-CBC,<h32>⏎⏎‹<a64>⏎<a64>›⏎-----END
        -----BEGIN PGP <private> KEY BLOCK-----⏎Comment: Zoë's key⏎⏎‹<a64>⏎<a10>==⏎=<a4>›⏎-----END PGP
        Public-Lines: 1⏎<a64>⏎Private-Lines: 2⏎‹<a64>⏎<a12>›⏎Private-MAC: 00
        -----BEGIN <private> KEY-----⏎<a32>...⏎-----END <private> KEY-----
        -----BEGIN PUBLIC KEY-----⏎<a64>⏎-----END PUBLIC KEY-----
        -----BEGIN CERTIFICATE-----⏎<a64>⏎-----END CERTIFICATE-----
        "#,
    ));
}

#[test]
fn a_password_goes_whole_however_it_is_written() {
    let places = r#"
        The router's password is §.
        The password for the kiln controller is § and nobody may change it.
        We changed the password to `§` in May.
        Password (staging): §
        - **Password:** §
        - **Password**: `§`
        Log in as potter with password §, then wait.
        user=potter pass=§
        user: potter, pass: §
        pw: §
        The sudo pass is §
        Wi-Fi key: §
        Use `§` as the password.
        password:⏎  §
        echo '§' | sudo -S reboot
        ConvertTo-SecureString "§" -AsPlainText
        export DB_PASSWORD=§
        SMTP_PASS="§"
        DB_PASSWORD_PROD='§'
        Run `PGPASSWORD=§ psql` there.
        {"user": "potter", "password": "§"}
        {\"password\":\"§\"}
        db:⏎  password: § # rotated yearly
        - name: DB_PASSWORD⏎  value: "§"
        Password:⏎```⏎§⏎```
        <password>§</password>
        define('DB_PASSWORD', '§');
        connect(user="potter", password="§")
        CREATE USER potter IDENTIFIED BY '§';
        ALTER ROLE potter WITH PASSWORD '§';
        | Password | § |
        | Host | Password | Room |⏎|---|---|---|⏎| kiln | § | B2 |⏎| loft | `§` | C4 |⏎| shed | ask Ada | D1 |
        mysql -u potter -p§ shop
        sshpass -p '§' ssh -p 2222 kiln
        docker login -u potter -p § registry.test
        redis-cli -h kiln -a § ping
        backup --password § --all
        backup --password=§ --all
        curl -s \⏎  -u potter:§ https://kiln.test
        machine kiln.test login potter password §
        kiln.test:5432:shop:potter:§
        Server=kiln;Password=§;User Id=potter
        jdbc:mysql://kiln/shop?user=potter&password=§&ssl=true
        postgres://potter:§@kiln.test:5432/shop
        redis://:§@localhost:6379
        Login: potter / §
        - **Admin:** `potter@kiln.test` / `§`
        Das Passwort für den Ofen lautet §.
        Le mot de passe est §
        Contraseña: §
        DB_CLAVE=§
        Пароль от сервера: §
        パスワードは§です。
        数据库密码：§
        The password is §. Type § twice.
        "#;
    let passwords =
        [["Harbour", "2019"], ["Zk8r", "W3nq"], ["t9!Lp#", "4x$Qe7"], ["Tulip@", "pond7!"], ["kettle", "42"]];
    let marked = |(place, halves): (String, [&str; 2])| place.replace('§', &format!("‹{}›", halves.concat()));
    assert_all(cases(places).cartesian_product(passwords).map(marked));
}

#[test]
fn an_odd_password_goes_whole_where_its_place_is_clear() {
    assert_all(cases(
        r#"
        DB_PASSWORD=‹marmalade›
        | User | Password |⏎|---|---|⏎| kiln | `‹QWKPTxBZRu›` |⏎| loft | `‹kettle42›` |⏎| shed | `none` |
        DB_PASSWORD=‹a8(k;2,Z&q"7)x›
        DB_PASSWORD=‹$k4Tz9Lw2›
        password: "‹plum \"7\" kiln›"
        password: ‹48213377›; sharing is on
        password: ‹Grüße2031›
        The passphrase is "‹purple otter eats gravel›".
        passphrase: ‹purple-otter-eats-gravel›
        App password: ‹qhzt wmrk bvne uyal›
        amqp://potter:‹a/8#k?Z2@q›@kiln.test/jobs
        smtp://ada@kiln.test:‹marmalade›@mail.kiln.test
        machine kiln.test⏎  login potter⏎  password ‹marmalade›
        DB_PASSWORD: ‹marmalade›
        user: potter⏎password: ‹marmalade›
        DB_PASSWORD=‹plum_kiln_2031›
        The password is ‹plum.kiln2031› for now.
        SESSION_SECRET=‹Harbour2019!›
        "#,
    ));
}

#[test]
fn harmless_text_is_left_alone() {
    assert_all(with_each_seed(
        r#"
        DB_PASSWORD=$DB_PASSWORD PGPASSWORD=$(cat /run/pg1) password=${PW:-x1} password=%DB_PASS%
        token: ${{ secrets.DEPLOY_TOKEN_2 }}
        password: <your password> password={{ vault_pw1 }} password={pw2024}
        password: op://Studio/kiln2/password
        folder_token: Qk7fR2xWmlP4d8ZtN3cVb6Hs upload --folder-token "Qk7fR2xWmlP4d8ZtN3cVb6Hs"
        AWS_ACCESS_KEY: /AKIA[0-9A-Z]{16}/g, GITHUB_TOKEN: /gh[pousr]_[A-Za-z0-9_]{36}/,
        ENV_SECRET: /(API_KEY|TOKEN2)=[^\s]+/gi,
        encryption_key="dGVzdC1lbmNyeXB0aW9uLWtleS1mb3Ita2lsbnM="
        glazeKey → clave del esmalte (ej: "celadon")
        password: [REDACTED] or password=******** or password: ••••••••
        password=changeme SMTP_PASSWORD=not-needed password=your-password-here password=secret123 password=test1234 password=P@ssw0rd
        POSTGRES_PASSWORD=postgres MINIO_ROOT_PASSWORD=minioadmin password=mysecretpassword
        docker run -e POSTGRES_PASSWORD=shadow -e POSTGRES_USER=shadow postgres
        postgres://shop:shop@db/shop postgres://app:devkiln@localhost/a amqp://guest:guest@mq.test
        https://user:password@host.test https://kiln.test:8443/@scope/pkg ssh://git@kiln.test:22/a
        password = os.environ["DB_PW"]
        password = getpass() or password=config.db.pw1
        connect(password=hashed, user=u) login(password=db_word2)
        password: Option<String>, password: z.string().min(8)
        password: SecretStr
        SHELF_KEY: firing.batch2Key, apiKey: settings.kiln2Key
        redis-cli -a "\$KILN_PASSWORD" and curl -u team:&lt;PASS&gt; https://kiln.test
        const PASSWORD = process.env.E2E_KILN_PASSWORD!; pw = min(640, round(tray(2))); pw = widthOfPlate(rack[4]);
        kiln_credentials: HashSet<Hash32>,
        | POST | `/auth/forgot-password` | `@Public()` |
        | Horno | Datos clave |⏎|---|---|⏎| grande | `soakTime:1840s` |
        Clave=`tono:valor,tono2:valor` en cada fila
        Shadow token: `rgba(31,64,107,0.85)`
        The user asked for a calmer page, so in the second design pass: Step1/Step2
        Potter: `input#potter`, Password: `input#password`
        - [Script PWD = studio](script_pwd2.md) — where the glazer starts
        | `shelf` | text | Clave de cada estante (default: `"shelf_number"`) |
        The door unlocks if `firing.Pass==SecondBisque2`, and /new-password: «Ab3 de5 f9»
        mysql -u kiln -pkiln123; mysql -ukiln -pkiln_shop_local; password: Uint8Array
        A row is identified by `glaze2Id`, and a field is identified by 'input:not([type])'.
        password: min-length-12, and the password is v2-format. Password: forgotten
        The password E2E-suite covers login iOS/Android14 and reset-password: ResetPasswordV2Page
        password:⏎  description: what the user types
        token: refs/heads/<h12>, auth: <h12>
        $password = $this->getPassword($id2); 'password' => $options['pw1'], $pwd = trim($row->pw);
        const token = lines[i].trim().toLowerCase(); token = bin2hex(random_bytes(16))
        hash_password::<Sha256>(word) and --kiln-pass: #12805a;
        https://<user>:<password>@hub2.kiln.test and -p$DB_PASSWORD 2>/dev/null
        "password": "Enter it again"
        password: $2b$12$<a53>
        PASSWORD_FILE=/run/kiln2 password_hash=<h64> PWD=/home/potter2 password: ~/.kiln/pw1
        The password is stored in 1Password. The password is required.
        The password is Argon2id-hashed, and the password is 12+ characters.
        The password is in `kiln2.env`. The password is `DB_PASS_2`.
        Password reset shipped in <h8>, see password PR#412 and the password (v2.1.0).
        Set `password=` before `start2` runs.
        --- PASS: TestKiln2Fires
        | Admin login | PASS | `<h7>` |
        It moved from "before the pass" to "after the glaze".
        PW="$(grep "^PASSWORD=" /run/kiln | cut -c9)"
        Second pass: round2 of the review. All pass <h8>.
        | Password | Required |⏎|---|---|⏎| yes | no |
        | password | VARCHAR(255) |
        docker run --name mysql -p 3306:3306 mysql; mkdir -p build2024; mysql -p shop2024
        docker run -u 1000:1000 kiln; curl -u "$USER:$TOKEN" kiln.test
        login: src/Form2Page.tsx
        commit <h40>, sha256:<h64>, cache key: <h32>, key: <a20>
        token: color-brand-500, max_tokens=200000, nextPageToken=<a30>
        public_key: <a44> NEXT_PUBLIC_MAPS_KEY=<a32> pk_live_<a24>
        token: 0x<h40>
        The token is <h8>.
        https://ci.test/badge.svg?token=<h32>
        AKIA<A9>EXAMPLE sk-ant-api03-your-key-goes-here ghp_xxxxxxxxxxxxxxxxxxxxxxxx
        api_key=abcdef1234567890 sk-ant-api03-<a8>...
        task-<a40> hf_hub_download Basic authentication Bearer authentication-scheme-handler
        "#,
    ));
}

#[test]
fn only_what_harmless_text_cannot_look_like_is_sure() {
    let certainty = |template| find(&filled(template, 1))[0].certainty;
    for sure in ["DB_PASSWORD=<a20>", "API_KEY=<a32>", "postgres://a:<a20>@kiln.test"] {
        assert_eq!(certainty(sure), Certainty::Sure, "{sure}");
    }
    for likely in ["The password is <a20>", "token: <h32>", "DB_PASSWORD=marmalade", "mysql -p<a20>"] {
        assert_eq!(certainty(likely), Certainty::Likely, "{likely}");
    }
}

#[test]
fn any_mixture_of_cues_and_marks_can_be_masked() {
    let parts = "password pass= token: key :// @ : | ` \" ' ** \\ é 密码 は 😀 -p -u curl mysql Q~ -us :AA Zk8rW3nq login / . )";
    let parts = parts.split(' ').chain([" ", " ", "\n", "\r\n", "\n|---|\n"]).collect_vec();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..12).map(|_| parts[random.usize(..parts.len())]).collect();
        assert_eq!(mask(&text).lines().count(), text.lines().count(), "{text}");
    }
}

#[test]
fn a_token_is_found_however_chance_has_arranged_it() {
    let tokens = (0..10_000).map(|seed| filled("Log in with ghp_<a36> today.\n", seed)).join("");
    assert_eq!(find(&tokens).len(), 10_000);
    for words in [
        "YourPersonalAccessTokenGoesRightHere",
        "PutYourPersonalStringFromGitHubSettings",
        "managerFetchCredentialsFromBackgroundWorkerThreads",
    ] {
        assert!(find(&format!("ghp_{words}")).is_empty(), "{words}");
    }
}
