{-# LANGUAGE CPP #-}

-- | Prepares one of GHC's own libraries for the exporter, as GHC's build system would.
--
-- > prepare SOURCE HOME PACKAGE [OUTPUT]
--
-- It copies the package from GHC's source tree to @HOME/source@, preprocesses it there, and prints
-- the prefix of its STG modules. It writes the exporter's arguments, one to a line: for the whole
-- package to @OUTPUT@, or else for each part below @HOME/libraries@ (Note [Exporting on first use]).
-- Paths are relative to the root of the source tree, since GHC's error messages show them so.
module Main (main) where

import Control.Monad (filterM, forM, forM_, unless, when)
import qualified Data.ByteString.Char8 as Bytes
import Data.List (isSuffixOf, nub)
import System.Directory
import System.Environment (getArgs)
import System.Exit (die)
import System.FilePath
import System.Info (arch, compilerVersion)
import System.Process (callProcess, cwd, proc, readCreateProcess, readProcess)
import qualified Data.Version

import Distribution.Compiler (AbiTag (..), CompilerFlavor (..), buildCompilerId, unknownCompilerInfo)
import Distribution.InstalledPackageInfo (InstalledPackageInfo, parseInstalledPackageInfo)
import qualified Distribution.InstalledPackageInfo as Installed
import Distribution.ModuleName (toFilePath)
import Distribution.Package (depPkgName, packageId, packageName, packageVersion)
import Distribution.PackageDescription
  (BuildInfo, cSources, ccOptions, condBenchmarks, condExecutables, condTestSuites, cppOptions, defaultLanguage,
   hcOptions, hsSourceDirs, includeDirs, libBuildInfo, library, mkFlagAssignment, mkFlagName, usedExtensions)
import Distribution.PackageDescription.Configuration (finalizePD)
import Distribution.PackageDescription.Parsec (parseGenericPackageDescriptionMaybe)
import Distribution.Pretty (prettyShow)
import Distribution.Simple.Build.Macros (generatePackageVersionMacros)
import Distribution.System (buildPlatform)
import Distribution.Types.ComponentRequestedSpec (defaultComponentRequestedSpec)
import Distribution.Version (versionNumbers)
#if MIN_VERSION_Cabal(3,6,0)
import Distribution.Utils.Path (getSymbolicPath)
#endif

import UnitName

getSourceDirectories :: BuildInfo -> [FilePath]
#if MIN_VERSION_Cabal(3,6,0)
getSourceDirectories = map getSymbolicPath . hsSourceDirs
#else
getSourceDirectories = hsSourceDirs
#endif

data Inputs = Inputs
  { commonFlags :: [String]
  , moduleSources :: [(FilePath, FilePath)] -- ^ the module name as a path, and its source file
  , cFiles :: [FilePath]
  }

main :: IO ()
main = do
  tree : home : name : output <- getArgs >>= \arguments ->
    if length arguments `elem` [3, 4] then pure arguments else die "usage: prepare SOURCE HOME PACKAGE [OUTPUT]"
  database <- readDatabase (home </> "package.conf.d")
  [package] <- pure (filter ((== name) . prettyShow . packageName) database)
  description <- findDescription tree name
  copyPackage tree (takeDirectory description) (home </> "source")
  let prefix = packagePrefix name
  files <- withCurrentDirectory (home </> "source") $ do
    inputs <- preparePackage database package description
    parts <- divideIntoParts prefix package inputs
    pure $ case output of
      [path] -> [(path, getWholeArguments inputs)]
      _ -> [(home </> "libraries" </> part <.> "args", arguments) | (part, arguments) <- parts]
  forM_ files $ \(path, arguments) ->
    createDirectoryIfMissing True (takeDirectory path) >> writeFile path (unlines arguments)
  putStrLn prefix

getWholeArguments :: Inputs -> [String]
getWholeArguments inputs = commonFlags inputs ++ map snd (moduleSources inputs) ++ cFiles inputs

-- | GHC installs no interfaces of boot files, so a package that has one is a single part.
divideIntoParts :: String -> InstalledPackageInfo -> Inputs -> IO [(FilePath, [String])]
divideIntoParts prefix package inputs = do
  bootFiles <- filterM doesFileExist [source -<.> "hs-boot" | (_, source) <- moduleSources inputs]
  let compileAlone sources = commonFlags inputs ++ map ("-i" ++) (Installed.importDirs package) ++ "-c" : sources
  pure $ if null bootFiles
    then [(prefix, compileAlone (cFiles inputs)) | not (null (cFiles inputs))]
      ++ [(prefix </> path, compileAlone [source]) | (path, source) <- moduleSources inputs]
    else [(prefix, getWholeArguments inputs)]

readDatabase :: FilePath -> IO [InstalledPackageInfo]
readDatabase directory = do
  names <- filter (".conf" `isSuffixOf`) <$> listDirectory directory
  forM names $ \name ->
    Bytes.readFile (directory </> name) >>= either (die . show) (pure . snd) . parseInstalledPackageInfo

-- | The path of the package's @.cabal@ or @.cabal.in@ file in the tree.
findDescription :: FilePath -> String -> IO FilePath
findDescription tree name = do
  let directories = [name, name </> name, "Cabal" </> name]
  found <- filterM (doesFileExist . (tree </>))
    ["libraries" </> directory </> name <.> suffix | directory <- directories, suffix <- ["cabal", "cabal.in"]]
  case found of
    path : _ -> pure path
    [] -> die ("GHC's source has no package " ++ name)

-- | GHC's @configure@ links @utils/fs@ into the package that implements files.
copyPackage :: FilePath -> FilePath -> FilePath -> IO ()
copyPackage tree directory destination = do
  removePathForcibly (destination </> directory)
  createDirectoryIfMissing True (destination </> directory)
  entries <- filter (`notElem` words "test tests benchmarks bench doc docs dist-install")
    <$> listDirectory (tree </> directory)
  callProcess "cp" (["-RL", "-t", destination </> directory] ++ map ((tree </> directory) </>) entries)
  implementsFiles <- doesFileExist (tree </> directory </> "cbits/PrelIOUtils.c")
  when implementsFiles $ forM_ [("fs.c", "cbits"), ("fs.h", "include")] $ \(file, subdirectory) ->
    copyFile (tree </> "utils/fs" </> file) (destination </> directory </> subdirectory </> file)

-- | Resolves the conditionals with the dependencies and flags that the installed package had.
readBuildInfo :: [InstalledPackageInfo] -> FilePath -> IO BuildInfo
readBuildInfo dependencies path = do
  contents <- readProcess "sed" ["s/@[A-Za-z]*@/0/g", path] ""
  let flags = mkFlagAssignment [(mkFlagName "gmp", True), (mkFlagName "simdutf", False)]
      isInstalled dependency = depPkgName dependency `elem` map packageName dependencies
      finalize = finalizePD flags defaultComponentRequestedSpec isInstalled buildPlatform
        (unknownCompilerInfo buildCompilerId NoAbiTag) []
      keepLibrary generic = generic {condExecutables = [], condTestSuites = [], condBenchmarks = []}
  case finalize . keepLibrary <$> parseGenericPackageDescriptionMaybe (Bytes.pack contents) of
    Just (Right (description, _)) | Just found <- library description -> pure (libBuildInfo found)
    Just (Left missing) -> die (path ++ " needs packages that are not installed: " ++ unwords (map prettyShow missing))
    _ -> die (path ++ " describes no library")

preparePackage :: [InstalledPackageInfo] -> InstalledPackageInfo -> FilePath -> IO Inputs
preparePackage database package description = do
  let dependencies = filter ((`elem` Installed.depends package) . Installed.installedUnitId) database
      directory = takeDirectory description
      inPackage = dropTrailingPathSeparator . normalise . (directory </>)
      modules = filter ((`notElem` ["GHC.Prim", "GHC.PrimopWrappers"]) . prettyShow) $
        [name | Installed.ExposedModule name Nothing <- Installed.exposedModules package]
        ++ Installed.hiddenModules package
      define name value = unwords ["#define", name, show (value :: String)] ++ "\n"
      macros = inPackage "cabal_macros.h"
  info <- readBuildInfo dependencies description
  let sourceDirectories = nub (map inPackage (getSourceDirectories info ++ ["." | null (getSourceDirectories info)]))
      includes = map ("-I" ++) (map inPackage (includeDirs info) ++ Installed.includeDirs package)
      hscFlags = includes ++ map ("-I" ++) (concatMap Installed.includeDirs database)
        ++ map ("--cflag=" ++) (["-include", macros] ++ cppOptions info ++ ccOptions info)
  writeFile macros $ generatePackageVersionMacros (packageVersion package) (map packageId (package : dependencies))
    ++ define "CURRENT_PACKAGE_VERSION" (prettyShow (packageVersion package))
    ++ define "CURRENT_PACKAGE_KEY" (prettyShow (Installed.installedUnitId package))
  configureHeaders package directory
  forM_ modules $ \name -> forM_ sourceDirectories $ \source -> preprocess hscFlags (source </> toFilePath name)
  writeVersionModule package directory
  let searchPath = nub (sourceDirectories ++ [directory])
  sources <- mapM (findModuleSource searchPath . toFilePath) modules
  pure $ (\flags -> Inputs flags sources (map inPackage (cSources info))) $
    ["-hide-all-packages", "-no-user-package-db", "-package-env=-", "-no-link", "-i"]
    ++ ["-this-unit-id=" ++ prettyShow (Installed.installedUnitId package)]
    ++ map (("-package-id=" ++) . prettyShow) (Installed.depends package)
    ++ map ("-i" ++) searchPath ++ includes
    ++ map ("-optP" ++) (cppOptions info ++ ["-include", macros]) ++ map ("-optc" ++) (ccOptions info ++ ["-O2", "-fPIC", "-w", "-Wno-sync-nand"])
    ++ map ("-X" ++) (maybe "Haskell98" prettyShow (defaultLanguage info) : map prettyShow (usedExtensions info))
    ++ hcOptions GHC info ++ ["-O2", "-w", "-v0"]
    ++ map ("--verify=" ++) (Installed.importDirs package)
    ++ map ("-l" ++) (Installed.extraLibraries package)

findModuleSource :: [FilePath] -> FilePath -> IO (FilePath, FilePath)
findModuleSource directories path = do
  found <- filterM doesFileExist [directory </> path <.> suffix | directory <- directories, suffix <- ["hs", "lhs"]]
  case found of
    source : _ -> pure (path, source)
    [] -> die ("GHC's source has no module " ++ path)

-- | Runs the package's @configure@ if it makes a header that GHC did not install.
configureHeaders :: InstalledPackageInfo -> FilePath -> IO ()
configureHeaders package directory = do
  templates <- lines <$> readProcess "find" [directory, "-name", "*.h.in"] ""
  installed <- mapM (findFile (Installed.includeDirs package) . takeBaseName) templates
  unless (Nothing `notElem` installed) $ () <$ readCreateProcess (proc "sh" ["configure"]) {cwd = Just directory} ""

-- | Makes @STEM.hs@ if the module is written for hsc2hs or alex.
preprocess :: [String] -> FilePath -> IO ()
preprocess hscFlags stem = forM_ tools $ \(suffix, tool, flags) -> do
  exists <- doesFileExist (stem <.> suffix)
  when exists $ callProcess tool (flags ++ [stem <.> suffix, "-o", stem <.> "hs"])
  where
    tools = [("hsc", "hsc2hs", hscFlags ++ platformMacros), ("x", "alex", ["-g"])]
    platformMacros = ["-Dlinux_HOST_OS=1", "-D" ++ arch ++ "_HOST_ARCH=1", "-D__GLASGOW_HASKELL__=" ++ show ghcVersion]
    ghcVersion = foldl (\number part -> number * 100 + part) 0 (take 2 (Data.Version.versionBranch compilerVersion))

-- | Cabal reads only its version from its @Paths_@ module.
writeVersionModule :: InstalledPackageInfo -> FilePath -> IO ()
writeVersionModule package directory = when (name `elem` map prettyShow (Installed.hiddenModules package)) $
  writeFile (directory </> name <.> "hs") $ unlines
    [ "module " ++ name ++ " (version) where", "import Data.Version", "import Prelude ()", "version :: Version"
    , "version = Version " ++ show (versionNumbers (packageVersion package)) ++ " []" ]
  where name = "Paths_" ++ prettyShow (packageName package)
